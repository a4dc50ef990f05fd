import { z } from 'zod'

/** scrcpy's call audio sources, in order of preference. `voice-call` mixes both directions. */
export const CALL_AUDIO_SOURCES = ['voice-call-downlink', 'voice-call'] as const
export type CallAudioSource = (typeof CALL_AUDIO_SOURCES)[number]

/** The user's Android phone, and what calls on it have shown. */
export const androidSettingsSchema = z.object({
  /** The hardware serial number. Empty if no phone is selected. */
  serial: z.string().max(200).default(''),
  name: z.string().max(200).default(''),
  audioSource: z.enum(CALL_AUDIO_SOURCES).default(CALL_AUDIO_SOURCES[0]),
  callSupport: z.enum(['untested', 'automatic', 'no-audio', 'no-keypad']).default('untested'),
})
export type AndroidSettings = z.output<typeof androidSettingsSchema>
