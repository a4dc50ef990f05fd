import type { ChatChange } from '../../../protocol/chat.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import { SentenceStream } from '../../../voice/text/sentence-stream.ts'
import { detectLanguage } from '../../../voice/text/sentences.ts'
import type { SpeechQueue } from './speech-queue.ts'

interface NarratorDependencies {
  queue: Pick<SpeechQueue, 'enqueue' | 'stop' | 'stopped'>
  isEnabled(): boolean
  preloadSynthesizer(language: SpeechLanguage): Promise<void>
  onError(error: unknown): void
}

/**
 * Speaks replies sentence by sentence as they stream. An error is passed to `onError` and stops narration for that
 * turn.
 */
export class Narrator {
  readonly #replies = new Map<string, { sentences: SentenceStream; length: number }>()
  #isSuppressed = false
  #language = getDefaultSpeechLanguage()
  readonly #dependencies: NarratorDependencies

  constructor(dependencies: NarratorDependencies) {
    this.#dependencies = dependencies
    dependencies.queue.stopped.on(() => {
      this.#isSuppressed = true
    })
  }

  handleChatChange(change: ChatChange): void {
    if (change.type === 'append' && this.#replies.has(change.id)) this.#narrateChunk(change.id, change.text, false)
    if (change.type !== 'put') return
    const { item } = change
    if (item.kind === 'reply')
      this.#narrateChunk(item.id, item.text.slice(this.#replies.get(item.id)?.length), !item.streaming)
    if (item.kind === 'user' && item.state === 'sent') this.#beginTurn(item.text)
  }

  endTurn(wasStopped: boolean): void {
    if (wasStopped) this.#dependencies.queue.stop()
    this.#replies.clear()
    this.#isSuppressed = false
  }

  #beginTurn(userText: string): void {
    this.#dependencies.queue.stop()
    this.#isSuppressed = false
    this.#language = detectLanguage(userText, getDefaultSpeechLanguage())
    // A preload error is ignored here because synthesis of the first sentence reports it.
    if (this.#dependencies.isEnabled()) this.#dependencies.preloadSynthesizer(this.#language).catch(() => {})
  }

  #narrateChunk(id: string, chunk: string, isLast: boolean): void {
    if (!this.#replies.has(id) && !this.#dependencies.isEnabled()) return
    const reply = this.#replies.get(id) ?? { sentences: new SentenceStream(), length: 0 }
    this.#replies.set(id, reply)
    reply.length += chunk.length
    for (const sentence of [...reply.sentences.push(chunk), ...(isLast ? reply.sentences.flush() : [])]) {
      if (this.#isSuppressed || !this.#dependencies.isEnabled()) return
      this.#language = detectLanguage(sentence, this.#language)
      this.#dependencies.queue.enqueue(sentence, this.#language).catch((error) => {
        this.#dependencies.onError(error)
        this.#isSuppressed = true
        this.#dependencies.queue.stop()
      })
    }
  }
}
