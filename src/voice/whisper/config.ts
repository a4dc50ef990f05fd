import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'

/** The dimension of one attention head, identical in all Whisper model sizes. */
export const ATTENTION_HEAD_WIDTH = 64

const shapeSchema = z.object({
  d_model: z.number(),
  encoder_layers: z.number(),
  decoder_layers: z.number(),
  num_mel_bins: z.number(),
  max_target_positions: z.number(),
  vocab_size: z.number(),
})

const tokensSchema = z.object({
  decoder_start_token_id: z.number(),
  eos_token_id: z.number(),
  prev_sot_token_id: z.number(),
  no_timestamps_token_id: z.number(),
  lang_to_id: z.record(z.string(), z.number()),
  task_to_id: z.object({ transcribe: z.number() }),
  suppress_tokens: z.array(z.number()),
})

const alignmentSchema = z.object({ alignment_heads: z.array(z.tuple([z.number(), z.number()])).nullish() })

export type WhisperShape = z.output<typeof shapeSchema> & z.output<typeof alignmentSchema>
export type WhisperConfig = WhisperShape & z.output<typeof tokensSchema>

export function readModelJson(directory: string, name: string): object {
  return JSON.parse(readFileSync(join(directory, name), 'utf8'))
}

export function readWhisperConfig(directory: string): WhisperConfig {
  return {
    ...shapeSchema.parse(readModelJson(directory, 'config.json')),
    ...tokensSchema.extend(alignmentSchema.shape).parse(readModelJson(directory, 'generation_config.json')),
  }
}
