import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './components/theme.css';
import { createRoot } from 'react-dom/client';
import { missingFeatures } from './lib/browser-support';
import { startWorkerAhead } from './workers/web-worker';

async function start(): Promise<void> {
  const container = document.getElementById('root')!;
  const missing = missingFeatures();
  if (missing.length > 0) {
    container.setAttribute('role', 'alert');
    container.textContent = `This browser lacks what Batchglass needs: ${missing.join(', ')}. Use a current Chrome, Edge, Firefox or Safari.`;
    return;
  }
  if (/[?&#]tokenizer=/.test(location.href)) startWorkerAhead('tokenizer');
  // Loaded only now, because its modules use those features as they start.
  const { App, startApp } = await import('./components/shell/App');
  await startApp();
  createRoot(container).render(<App />);
}

void start();
