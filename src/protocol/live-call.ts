import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import { SPEECH_LANGUAGES } from './speech-language.ts'
import type { SpeechPurpose } from './voice-providers.ts'

/**
 * How the user talks on a line. `relay`: Bori carries the audio between the page and the line. `device`: the Mac or
 * phone that holds the call carries it, and Bori only unmutes the call.
 */
export type TalkMode = 'relay' | 'device'

/** The sample rate of the audio that a page sends, in Hz. */
export const MICROPHONE_SAMPLE_RATE = 8000

export interface TakeoverView {
  /**
   * `available`: the agent controls the call. `offered`: a person answered and the agent has finished. `talking`: the
   * user has the call. `reporting`: that call has ended, and the user is asked for its outcome.
   */
  phase: 'available' | 'offered' | 'talking' | 'reporting'
  talkMode: TalkMode
  /** A localized description of a failure that does not end the call, or ''. */
  warning: string
}

/** Shown before consent if a call lacks a speech capability. */
export interface SpeechSetup {
  isPractice: boolean
  missingPurposes: SpeechPurpose[]
  /** The missing purposes that a download provides. The others need a change of the voice settings. */
  downloadablePurposes: SpeechPurpose[]
  /** Set while the recognizer is timed for the first time, before the missing purposes are known. */
  isMeasuring?: true
}

export interface LiveCallState {
  takeover?: TakeoverView
  speechSetup?: SpeechSetup
  /** Whether the active call is a practice call without audio. */
  isTextPractice: boolean
}

const voidOutput = declareType<void>()

export const liveCallService = {
  name: 'liveCall',
  state: declareType<LiveCallState>(),
  events: declareType<{
    /** Remote audio as 16-bit PCM in base64. That of a real call is sent only to the page that took the call. */
    audio: { pcm: string; sampleRate: number }
  }>(),
  commands: {
    /** Gives the call to the calling page. Resolves to false if there is no call to take. */
    takeCall: { input: emptyInputSchema, output: declareType<boolean>() },
    /** 16-bit PCM at `MICROPHONE_SAMPLE_RATE` in base64. Ignored unless the calling page took the call. */
    sendMicrophoneAudio: { input: z.base64().max(32_000), output: voidOutput },
    /** Hangs up a call that the user took, and asks for its outcome. */
    endConversation: { input: emptyInputSchema, output: voidOutput },
    reportConversation: { input: z.object({ isOptedOut: z.boolean() }), output: voidOutput },
    /** Returns what a call would lack now. `practiceLanguage` is omitted for a real call. */
    getSpeechSetup: {
      input: z.object({ practiceLanguage: z.enum(SPEECH_LANGUAGES).optional() }),
      output: declareType<SpeechSetup>(),
      cli: true,
    },
    /** `skip` continues without speech: a practice call as text, a real call by QR code. */
    answerSpeechSetup: { input: z.enum(['skip', 'cancel']), output: voidOutput },
  },
} as const satisfies ServiceDefinition
