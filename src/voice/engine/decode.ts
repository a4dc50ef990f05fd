import { createReadStream } from 'node:fs'
import audioType from 'audio-type'
import { concatSamples, type PcmAudio, resampleAudio } from '../audio/pcm-audio.ts'
import { AUDIO_TOO_LONG_MESSAGE, MAX_AUDIO_MINUTES } from './contract.ts'

const CHUNK_BYTES = 256 * 1024

interface DecodedChunk {
  channelData: Float32Array[]
  sampleRate: number
}

interface StreamDecoder {
  decode(chunk: Uint8Array): DecodedChunk | Promise<DecodedChunk>
  flush?(): DecodedChunk | Promise<DecodedChunk>
  free(): void
}

const codecLoaders: Record<string, () => Promise<{ decoder(): StreamDecoder | Promise<StreamDecoder> }>> = {
  wav: () => import('@audio/decode-wav'),
  mp3: () => import('@audio/decode-mp3'),
  flac: () => import('@audio/decode-flac'),
  opus: () => import('@audio/decode-opus'),
  oga: () => import('@audio/decode-vorbis'),
  m4a: () => import('@audio/decode-mp4'),
  webm: () => import('@audio/decode-webm'),
  mkv: () => import('@audio/decode-webm'),
}

function downmixToMono(channels: Float32Array[]): Float32Array {
  const mixed = new Float32Array(channels[0]?.length ?? 0)
  for (const channel of channels) {
    for (let index = 0; index < mixed.length; index++) {
      // Clamped because one out-of-range sample in a corrupt file would dominate the level of the whole recording.
      const sample = Math.max(-1, Math.min(1, channel[index] || 0))
      mixed[index] = (mixed[index] as number) + sample / channels.length
    }
  }
  return mixed
}

function* iterateChunks(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES)
}

async function createDecoder(firstChunk: Uint8Array): Promise<StreamDecoder> {
  const loadCodec = codecLoaders[audioType(firstChunk) ?? '']
  if (!loadCodec) throw new Error('unknown format')
  return (await loadCodec()).decoder()
}

async function* decodeInChunks(source: string | Uint8Array): AsyncGenerator<DecodedChunk> {
  const views =
    typeof source === 'string' ? createReadStream(source, { highWaterMark: CHUNK_BYTES }) : iterateChunks(source)
  let decoder: StreamDecoder | undefined
  try {
    for await (const view of views) {
      // The decoders read a view's entire underlying buffer, so each chunk is copied.
      const chunk = new Uint8Array(view)
      decoder ??= await createDecoder(chunk)
      yield decoder.decode(chunk)
    }
    if (decoder?.flush) yield decoder.flush()
  } finally {
    decoder?.free()
  }
}

/**
 * Decodes an audio file to mono, detecting the format from its header. Reads in chunks and throws as soon as the
 * duration exceeds `MAX_AUDIO_MINUTES`.
 */
export async function decodeAudio(source: string | Uint8Array, targetRate?: number): Promise<PcmAudio> {
  const chunks: Float32Array[] = []
  let sampleRate = 0
  let seconds = 0
  for await (const decoded of decodeInChunks(source)) {
    if (!decoded.channelData[0]?.length) continue
    chunks.push(downmixToMono(decoded.channelData))
    sampleRate = decoded.sampleRate
    seconds += (chunks.at(-1)?.length ?? 0) / sampleRate
    if (seconds > MAX_AUDIO_MINUTES * 60) throw new Error(AUDIO_TOO_LONG_MESSAGE)
  }
  if (!(sampleRate >= 1000 && sampleRate <= 768_000)) throw new Error('no audio stream')
  return resampleAudio({ samples: concatSamples(chunks), sampleRate }, targetRate ?? sampleRate)
}
