import { createElement, useEffect, useState, type ComponentType } from 'react';

/**
 * A component whose code is fetched when it is first drawn, or by `preload`. Unlike `lazy`, it shows as soon as it has
 * arrived: React holds back whatever has suspended for 300 ms. A failure goes to the nearest `FaultBoundary`.
 */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  const preload = async () => (loaded ??= await load());

  function OnDemand(props: Props) {
    const [state, setState] = useState<{ component?: ComponentType<Props>; error?: unknown }>({ component: loaded });
    useEffect(() => {
      if (state.component) return;
      preload().then(
        (component) => setState({ component }),
        (error: unknown) => setState({ error }),
      );
    }, [state.component]);
    if (state.error) throw state.error;
    return state.component ? createElement(state.component, props) : null;
  }
  return Object.assign(OnDemand, { preload });
}
