import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { concatSamples } from '../audio/pcm-audio.ts'
import { readModelJson } from '../whisper/config.ts'
import type { VoiceModel } from './contract.ts'
import { createOnnxSession, Tensor } from './onnx.ts'
import { phonemizeText } from './phonemes.ts'

const STYLE_WIDTH = 256
const MAX_PHONEMES = 500
// Kokoro was not trained on Korean. Its Japanese speaker is phonetically closest and most intelligible at speed 0.9.
const DEFAULT_SPEAKERS = { en: { name: 'af_heart', speed: 1 }, ko: { name: 'jf_alpha', speed: 0.9 } }

const tokenizerSchema = z.object({ model: z.object({ vocab: z.record(z.string(), z.number()) }) })

export async function loadKokoro(directory: string): Promise<VoiceModel> {
  const { vocab } = tokenizerSchema.parse(readModelJson(directory, 'tokenizer.json')).model
  const session = await createOnnxSession(join(directory, 'onnx', 'model.onnx'))
  return {
    async synthesize(text, language, speaker) {
      const { name, speed } = DEFAULT_SPEAKERS[language]
      const file = readFileSync(join(directory, 'voices', `${basename(speaker ?? name)}.bin`))
      const styles = new Float32Array(new Uint8Array(file).buffer)
      const phonemes = [...(await phonemizeText(text))].flatMap((symbol) => vocab[symbol] ?? [])
      const chunks: Float32Array[] = []
      for (let start = 0; start < phonemes.length; start += MAX_PHONEMES) {
        const ids = [0, ...phonemes.slice(start, start + MAX_PHONEMES), 0]
        const { waveform } = await session.run({
          input_ids: new Tensor('int64', ids, [1, ids.length]),
          // A speaker file has one style vector per token count.
          style: new Tensor(styles.slice(ids.length * STYLE_WIDTH, (ids.length + 1) * STYLE_WIDTH), [1, STYLE_WIDTH]),
          speed: new Tensor('float32', [speed]),
        })
        chunks.push(waveform?.data as Float32Array)
      }
      return { samples: concatSamples(chunks), sampleRate: 24_000 }
    },
  }
}
