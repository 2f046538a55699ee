// Runs on the browser's audio thread, and passes on the sound in pieces of 16-bit samples.

const PIECE = 1600;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    piece = new Int16Array(PIECE);
    length = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.piece[this.length++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.length === PIECE) {
          this.port.postMessage(this.piece);
          this.length = 0;
        }
      }
      return true;
    }
  },
);
