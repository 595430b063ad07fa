// The parts of page.html.

function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return element;
}

export function byId(id: string): HTMLElement {
  return find(`#${id}`, HTMLElement);
}

export const canvas = find("canvas", HTMLCanvasElement);
export const field = find("textarea", HTMLTextAreaElement);
export const progress = find("progress", HTMLProgressElement);

/** Whether this is a frame in another page. */
export const framed = window.parent !== window;
export const apple = /Mac|iPhone|iPad/.test(navigator.userAgent);
