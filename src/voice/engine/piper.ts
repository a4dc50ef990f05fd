import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { getMessages } from '../../common/localization.ts'
import { createRequirementOptions } from '../../common/schema-issues.ts'
import { readModelJson } from '../whisper/config.ts'
import type { VoiceModel } from './contract.ts'
import { createOnnxSession, Tensor } from './onnx.ts'
import { phonemizeText } from './phonemes.ts'

const requirements = getMessages('voice', 'piper')

const configSchema = z.object({
  audio: z.object({ sample_rate: z.number() }),
  espeak: z.object({ voice: z.string().regex(/^en/, createRequirementOptions(requirements.english)) }),
  inference: z.object({ noise_scale: z.number(), length_scale: z.number(), noise_w: z.number() }),
  phoneme_id_map: z.record(z.string(), z.array(z.number())),
})

export async function loadPiper(directory: string): Promise<VoiceModel> {
  const configFileName = readdirSync(directory).find((file) => file.endsWith('.onnx.json')) ?? 'voice.onnx.json'
  const { audio, espeak, inference, phoneme_id_map: ids } = configSchema.parse(readModelJson(directory, configFileName))
  const session = await createOnnxSession(join(directory, configFileName.replace(/\.json$/, '')))
  const getPhonemeIds = (symbol: string): number[] => ids[symbol] ?? []
  return {
    async synthesize(text, _language, speaker) {
      const symbols = ['^', ...(await phonemizeText(text, espeak.voice)).normalize('NFD')].filter(
        (symbol) => ids[symbol],
      )
      const input = [
        ...symbols.flatMap((symbol) => [...getPhonemeIds(symbol), ...getPhonemeIds('_')]),
        ...getPhonemeIds('$'),
      ]
      const { output } = await session.run({
        input: new Tensor('int64', input, [1, input.length]),
        input_lengths: new Tensor('int64', [input.length]),
        scales: new Tensor('float32', [inference.noise_scale, inference.length_scale, inference.noise_w]),
        ...(session.inputNames.includes('sid') && { sid: new Tensor('int64', [Number(speaker) || 0]) }),
      })
      return { samples: output?.data as Float32Array, sampleRate: audio.sample_rate }
    },
  }
}
