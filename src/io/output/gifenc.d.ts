declare module 'gifenc' {
  interface Encoder {
    writeHeader(): void;
    writeFrame(indices: Uint8Array, width: number, height: number, options: object): void;
    bytesView(): Uint8Array;
    reset(): void;
  }
  const gifenc: { GIFEncoder(options: { auto: false }): Encoder };
  export default gifenc;
}
