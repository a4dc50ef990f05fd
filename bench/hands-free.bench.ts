import { setTimeout as sleep } from 'node:timers/promises'
import { encodePcm16 } from '../src/common/pcm.ts'
import { HANDS_FREE_SAMPLE_RATE, type handsFreeService } from '../src/protocol/hands-free.ts'
import type { voiceService } from '../src/protocol/voice.ts'
import { resampleAudio } from '../src/voice/audio/pcm-audio.ts'
import { SpeechEngine } from '../src/voice/engine/engine.ts'
import { startHost } from '../tests/kit/bori.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { installTestModels, synthesizeTestSpeech } from '../tests/voice/models.ts'
import { type BenchmarkRow, collectSamples } from './report.ts'

const CHUNK_MS = 30
const CHUNK_SAMPLES = (HANDS_FREE_SAMPLE_RATE * CHUNK_MS) / 1000

/** Streams speech to the host in real time, as a page does, and measures until the host has a sound to play. */
export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox(() => 'It is sunny today.')
  try {
    const engine = new SpeechEngine()
    const { samples } = resampleAudio(
      await synthesizeTestSpeech(engine, 'How is the weather today?', 'en'),
      HANDS_FREE_SAMPLE_RATE,
    )
    await engine[Symbol.asyncDispose]()
    const speech = samples.subarray(
      0,
      samples.findLastIndex((sample) => Math.abs(sample) > 0.02),
    )
    await installTestModels(sandbox.paths.cache, 'whisper-base', 'kokoro')
    const { page } = await startHost(sandbox)
    const voice = page.getService<typeof voiceService>('voice')
    const handsFree = page.getService<typeof handsFreeService>('handsFree')
    let playedAt: number | undefined
    voice.on('play', ({ id }) => {
      playedAt = performance.now()
      void voice.call('reportPlaybackEnd', { id })
    })
    await voice.call('registerPlayer')
    await handsFree.call('start')
    await handsFree.call('claimMicrophone')
    const sendChunk = (chunk: Float32Array) =>
      Promise.all([sleep(CHUNK_MS), handsFree.call('sendAudio', Buffer.from(encodePcm16(chunk)).toString('base64'))])
    const silence = new Float32Array(CHUNK_SAMPLES)

    const durations = await collectSamples(8, async () => {
      for (let count = 0; count < 20; count++) await sendChunk(silence)
      playedAt = undefined
      for (let start = 0; start < speech.length; start += CHUNK_SAMPLES)
        await sendChunk(speech.subarray(start, start + CHUNK_SAMPLES))
      const endedAt = performance.now()
      while (playedAt === undefined) {
        if (performance.now() - endedAt > 60_000) throw new Error('No sound within 60 s of the end of speech')
        await sendChunk(silence)
      }
      return playedAt - endedAt
    })
    // The first turn loads the models.
    return [
      {
        label: 'hands-free: end of speech → first sound (whisper-base, Kokoro)',
        unit: 'ms',
        samples: durations.slice(1),
      },
    ]
  } finally {
    await sandbox.close()
  }
}
