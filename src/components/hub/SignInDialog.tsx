import { askToSignIn, type SignInPrompt } from '../../state/auth';
import { Dialog } from '../ui/Dialog';
import { SignInPanel } from './SignInPanel';

export function SignInDialog({ prompt }: { prompt: SignInPrompt }) {
  const close = () => askToSignIn(undefined);
  return (
    <Dialog title="Sign in to the Hub" onClose={close}>
      <SignInPanel
        needed={prompt.scopes}
        onDone={() => {
          close();
          prompt.resume?.();
        }}
      />
    </Dialog>
  );
}
