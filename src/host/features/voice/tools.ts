import { resolve } from 'node:path'
import { z } from 'zod'
import { expandHome } from '../../../platform/paths.ts'
import { SPEECH_LANGUAGES } from '../../../protocol/speech-language.ts'
import { MAX_SYNTHESIS_CHARACTERS, type SpeechPurpose } from '../../../protocol/voice-providers.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import type { Assistant } from '../../core/assistant/assistant.ts'
import type { SpeechQueue } from './speech-queue.ts'
import type { UtteranceStore } from './utterance-store.ts'

interface VoiceToolDependencies {
  assistant: Assistant
  speech: SpeechService
  utterances: UtteranceStore
  queue: SpeechQueue
}

const languageSchema = z.enum(SPEECH_LANGUAGES).optional().describe('Detected when left out.')

export function addVoiceTools({ assistant, speech, utterances, queue }: VoiceToolDependencies): void {
  // Claude Code reads a description once per process, and a provider may be installed afterwards.
  const createDescription = (purpose: SpeechPurpose, summary: string) => (): string => {
    const { ok, detail, fix } = speech.getCapability(purpose)
    return ok ? summary : `${summary} Inactive when this session began: ${detail} ${fix} Each call checks again.`
  }

  assistant.tools.add({
    name: 'transcribe_audio',
    description: createDescription('stt', 'Gives the words spoken in a sound file (WAV, MP3, M4A, OGG, WebM, FLAC).'),
    input: z.object({
      path: z.string(),
      language: languageSchema,
      vocabulary: z.array(z.string()).optional().describe('Names and terms that are likely to be said.'),
    }),
    // Requires permission: it can read any file, like Read outside the working directory, and may upload it to the
    // provider.
    isTrusted: false,
    async run({ path, language, vocabulary }, signal, caller) {
      const file = resolve(caller.directory, expandHome(path))
      return (await speech.transcribeFile(file, { language, vocabulary }, signal)) || '(no speech)'
    },
  })

  assistant.tools.add({
    name: 'text_to_speech',
    description: createDescription(
      'tts',
      'Turns Korean or English text into a WAV file, and with `play` says it aloud.',
    ),
    input: z.object({
      text: z.string().max(MAX_SYNTHESIS_CHARACTERS).describe('Plain text, without Markdown.'),
      play: z.boolean().default(false),
      language: languageSchema,
    }),
    isTrusted: true,
    async run({ text, play, language }, signal) {
      if (play) signal.addEventListener('abort', () => queue.stop())
      const utterance = await (play ? queue.enqueue(text, language) : utterances.create(text, signal, language))
      return { file: utterance?.file ?? null, played: play && !queue.isMuted }
    },
  })
}
