declare module 'gifenc' {
  interface Encoder {
    writeHeader(): void;
    writeFrame(
      indices: Uint8Array,
      width: number,
      height: number,
      options: {
        palette?: number[][];
        first: boolean;
        delay: number;
        repeat: number;
        transparent?: boolean;
        transparentIndex?: number;
        dispose?: number;
      },
    ): void;
    finish(): void;
    bytesView(): Uint8Array;
    reset(): void;
  }
  const gifenc: { GIFEncoder(options: { auto: false }): Encoder };
  export default gifenc;
}
