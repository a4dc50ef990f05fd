export type G711Codec = 'PCMU' | 'PCMA'

export const G711_SAMPLE_RATE = 8000

function expandMuLaw(byte: number): number {
  const bits = ~byte
  const magnitude = ((((bits & 15) << 3) + 132) << ((bits >> 4) & 7)) - 132
  return bits & 128 ? -magnitude : magnitude
}

function expandALaw(byte: number): number {
  const bits = byte ^ 0x55
  const segment = (bits >> 4) & 7
  const magnitude = segment === 0 ? ((bits & 15) << 4) + 8 : (((bits & 15) << 4) + 264) << (segment - 1)
  return bits & 128 ? magnitude : -magnitude
}

const buildDecodeTable = (expand: (byte: number) => number): number[] =>
  Array.from({ length: 256 }, (_, byte) => expand(byte) / 32_768)

const DECODE_TABLES: Record<G711Codec, number[]> = {
  PCMU: buildDecodeTable(expandMuLaw),
  PCMA: buildDecodeTable(expandALaw),
}

export function decodeG711(codec: G711Codec, bytes: Uint8Array): Float32Array {
  return Float32Array.from(bytes, (byte) => DECODE_TABLES[codec][byte] ?? 0)
}

const sortLevels = (table: number[]): { level: number; code: number }[] =>
  table.map((level, code) => ({ level, code })).sort((a, b) => a.level - b.level)

const SORTED_LEVELS = { PCMU: sortLevels(DECODE_TABLES.PCMU), PCMA: sortLevels(DECODE_TABLES.PCMA) }

/** Encodes each sample as the nearest level, by binary search. A tie selects the higher level. */
export function encodeG711(codec: G711Codec, samples: Float32Array): Buffer {
  const levels = SORTED_LEVELS[codec]
  const getLevel = (index: number): number => levels[index]?.level ?? 0
  const findNearestCode = (sample: number): number => {
    let index = 0
    for (let step = 128; step > 0; step >>= 1) {
      if (sample * 2 >= getLevel(index + step - 1) + getLevel(index + step)) index += step
    }
    return levels[index]?.code ?? 0
  }
  return Buffer.from(Uint8Array.from(samples, findNearestCode))
}
