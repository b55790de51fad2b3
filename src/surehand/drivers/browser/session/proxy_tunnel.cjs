// Loaded into Playwright's Node.js where a proxy is set.
//
// Node.js 26 hangs up on a request whose socket already has bytes to read, as it could take them for the
// answer. In a new tunnel they are the server's side of the TLS handshake, which can come that early on a
// busy computer. This has that check start once the handshake is over.
const tls = require("node:tls");

const connect = tls.connect;
tls.connect = (...given) => {
  const socket = connect(...given);
  const handle = socket._handle;
  const check = handle?.hasPendingRead;
  if (check) handle.hasPendingRead = () => !socket.secureConnecting && check.call(handle);
  return socket;
};
