import type { SpeedMeasurement } from '../engine/contract.ts'
import { createWorkloadAudio, measureRealTimeFactor, WORKLOAD_SECONDS } from '../speed/workload.ts'
import type { WhisperShape } from './config.ts'
import { loadDecoder, type WhisperDecoder } from './decoder.ts'
import { ClipDecoder } from './decoder-state.ts'
import { type EncoderOutputs, loadEncoder, type WhisperEncoder } from './encoder.ts'
import { listTensors } from './tensors.ts'
import { writeZeroWeights } from './weights.ts'

/** Korean read aloud needs about this many tokens, and English fewer. */
const TOKENS_PER_SECOND = 5
/** Calls add a vocabulary prompt and a beam search. */
const DECODING_BY_USE = {
  dictation: { promptLength: 4, hypothesisCount: 1 },
  calls: { promptLength: 45, hypothesisCount: 3 },
}
const FINGERPRINT_LENGTH = 4096

/** The shape of Whisper small. */
const REFERENCE_SHAPE: WhisperShape = {
  d_model: 768,
  encoder_layers: 12,
  decoder_layers: 12,
  num_mel_bins: 80,
  max_target_positions: 448,
  vocab_size: 51865,
  alignment_heads: [[11, 0]],
}

async function decodeFixedTokens(
  decoder: ClipDecoder,
  { promptLength, hypothesisCount }: (typeof DECODING_BY_USE)['calls'],
): Promise<void> {
  await decoder.decodePrompt([0])
  let state = await decoder.decodePrompt([...Array(promptLength).keys()])
  for (let step = 0; step < WORKLOAD_SECONDS * TOKENS_PER_SECOND; step++) {
    const states = await Promise.all(Array.from({ length: hypothesisCount }, (_, token) => state.appendToken(token)))
    state = states[0] ?? state
  }
}

export async function measureWhisper(encode: WhisperEncoder, decoder: WhisperDecoder): Promise<SpeedMeasurement> {
  const { samples } = createWorkloadAudio()
  let outputs: EncoderOutputs = {}
  const encoderFactor = await measureRealTimeFactor(async () => {
    outputs = await encode(samples, 'sparse')
  })
  const measureUse = async (use: keyof typeof DECODING_BY_USE): Promise<number> =>
    encoderFactor +
    (await measureRealTimeFactor(() => decodeFixedTokens(new ClipDecoder(decoder, outputs), DECODING_BY_USE[use])))
  return {
    factors: { dictation: await measureUse('dictation'), calls: await measureUse('calls') },
    fingerprint: outputs.crossValues0?.data.slice(0, FINGERPRINT_LENGTH) as Float32Array,
  }
}

/** Times a model of Whisper small's shape with zero weights, which it writes to `directory`. Needs no download. */
export async function measureReferenceModel(directory: string): Promise<SpeedMeasurement> {
  writeZeroWeights(directory, Object.values(listTensors(REFERENCE_SHAPE)).flat())
  return measureWhisper(await loadEncoder(directory, REFERENCE_SHAPE), await loadDecoder(directory, REFERENCE_SHAPE))
}
