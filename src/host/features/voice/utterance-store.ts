import { randomBytes } from 'node:crypto'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Emitter } from '../../../common/emitter.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import type { SynthesizedUtterance } from '../../../protocol/voice.ts'
import { encodeWav } from '../../../voice/audio/wav.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import { detectLanguage } from '../../../voice/text/sentences.ts'

const MAX_FILE_COUNT = 50

/** Synthesizes text to WAV files and retains the `MAX_FILE_COUNT` most recent ones. */
export class UtteranceStore {
  readonly created = new Emitter<SynthesizedUtterance>()
  readonly #directory: string
  readonly #speech: Pick<SpeechService, 'synthesizeOrPlay'>

  constructor(directory: string, speech: Pick<SpeechService, 'synthesizeOrPlay'>) {
    this.#directory = directory
    this.#speech = speech
  }

  /** Resolves to undefined if the provider played `text` itself. */
  async create(
    text: string,
    signal: AbortSignal,
    requestedLanguage?: SpeechLanguage,
  ): Promise<SynthesizedUtterance | undefined> {
    const language = requestedLanguage ?? detectLanguage(text, getDefaultSpeechLanguage())
    const audio = await this.#speech.synthesizeOrPlay(text, language, signal)
    signal.throwIfAborted()
    if (!audio) return undefined
    const file = join(this.#directory, `${Date.now()}-${randomBytes(4).toString('hex')}.wav`)
    writePrivateFile(file, encodeWav(audio))
    const expiredNames = (await readdir(this.#directory)).sort().slice(0, -MAX_FILE_COUNT)
    await Promise.all(expiredNames.map((name) => rm(join(this.#directory, name), { force: true })))
    const utterance = { file, text, language }
    this.created.emit(utterance)
    return utterance
  }
}
