// The only mutable state that modules share. `types.d.ts` says what each part is.

/** @type {State} */
export const state = {
  action: { number: 0, rewrites: 0 },
  touched: new Set(),
  epoch: 0,
  cause: null,
  requests: { caused: new Set(), background: new Set(), count: 0 },
  usedSocket: false,
  screensInput: false,
  guard: null,
  lastFilled: null,
};
