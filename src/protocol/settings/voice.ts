import { z } from 'zod'
import { getDefaultHotkey } from '../hotkey.ts'
import { SPEECH_LANGUAGES } from '../speech-language.ts'
import { AUDIO_PLAYERS, AUDIO_RECORDERS, PROVIDER_CHOICES } from '../voice-providers.ts'
import { createHotkeySchema } from './general.ts'

const commandSchema = z.union([z.string(), z.array(z.string())]).default('')

export const voiceSettingsSchema = z.object({
  stt: z
    .object({
      provider: z.enum(PROVIDER_CHOICES.stt).default('auto'),
      /** Set while `provider` is `off`: the provider to which `model` belongs. */
      lastProvider: z.enum(PROVIDER_CHOICES.stt).optional(),
      model: z.string().trim().default('auto'),
      command: commandSchema,
      language: z.enum(['auto', ...SPEECH_LANGUAGES]).default('auto'),
      vocabulary: z.array(z.string()).default([]),
    })
    .prefault({}),
  tts: z
    .object({
      enabled: z.boolean().default(true),
      provider: z.enum(PROVIDER_CHOICES.tts).default('auto'),
      /** Set while `provider` is `off`: the provider to which `voice` belongs. */
      lastProvider: z.enum(PROVIDER_CHOICES.tts).optional(),
      voice: z.union([z.string(), z.object({ ko: z.string().optional(), en: z.string().optional() })]).default('auto'),
      autoSpeak: z.boolean().default(false),
      command: commandSchema,
      mcp: z
        .object({
          server: z.string().default(''),
          tool: z.string().default(''),
          textArgument: z.string().default('text'),
          arguments: z.record(z.string(), z.unknown()).default({}),
        })
        .prefault({}),
    })
    .prefault({}),
  player: z.enum(['auto', ...AUDIO_PLAYERS]).default('auto'),
  recorder: z.enum(['auto', ...AUDIO_RECORDERS]).default('auto'),
  hotkey: createHotkeySchema(getDefaultHotkey('M', 'F10')),
})

export type VoiceSettings = z.output<typeof voiceSettingsSchema>

export const voiceSettingsShape = { audio: voiceSettingsSchema.prefault({}) }
