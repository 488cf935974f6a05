// Node 20 has no `ArrayBuffer.prototype.transfer`. With this, reading a buffer after `release` fails there too.
if (!('transfer' in ArrayBuffer.prototype)) {
  Object.assign(ArrayBuffer.prototype, {
    transfer(this: ArrayBuffer): void {
      structuredClone(this, { transfer: [this] });
    },
  });
}
