// The entry point, which runs in every frame before the page's own scripts.

import { call } from "./api.js";
import { listenToWindow, registerShadowRoot } from "./changes.js";
import { idOf, nodeOf } from "./dom.js";
import { clearMemos } from "./memos.js";
import { throughFrame } from "./pointer.js";
import { startRecording } from "./record.js";

Object.defineProperty(window, "__surehand", {
  value: {
    call,
    adopt: registerShadowRoot,
    nodeOf,
    idOf,
    throughFrame: (frame, x, y) => (clearMemos(), throughFrame(frame, x, y)),
  },
});
listenToWindow();
if (window.__surehandWatcher) startRecording(window.__surehandWatcher);
