// Conversions between little-endian 16-bit PCM and float samples from -1 to 1.

const FULL_SCALE = 32_768

/** Drops a trailing odd byte. */
export function decodePcm16(bytes: Uint8Array): Float32Array<ArrayBuffer> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  const samples = new Float32Array(bytes.length >> 1)
  for (let index = 0; index < samples.length; index++) samples[index] = view.getInt16(index * 2, true) / FULL_SCALE
  return samples
}

/** Clips samples outside -1 to 1. */
export function encodePcm16(samples: Float32Array): Uint8Array {
  const view = new DataView(new ArrayBuffer(samples.length * 2))
  samples.forEach((sample, index) => {
    view.setInt16(index * 2, Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, Math.round(sample * FULL_SCALE))), true)
  })
  return new Uint8Array(view.buffer)
}

/** Returns a function that decodes a stream whose chunks may split a sample. `onSamples` never gets an empty array. */
export function createPcm16Decoder(onSamples: (samples: Float32Array) => void): (chunk: Uint8Array) => void {
  let remainder = new Uint8Array(0)
  return (chunk) => {
    const bytes = new Uint8Array(remainder.length + chunk.length)
    bytes.set(remainder)
    bytes.set(chunk, remainder.length)
    const samples = decodePcm16(bytes)
    remainder = bytes.subarray(samples.length * 2)
    if (samples.length > 0) onSamples(samples)
  }
}
