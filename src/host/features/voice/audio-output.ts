import { randomUUID } from 'node:crypto'
import { Emitter } from '../../../common/emitter.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { voiceService } from '../../../protocol/voice.ts'
import { type AudioPlayer, getPlaybackTimeoutMs } from '../../../voice/providers/devices.ts'
import { describeTimeout } from '../../../voice/providers/provider.ts'
import type { ConnectedClient, ServiceHandle } from '../../core/server/services.ts'

const messages = getMessages('voice', 'audioOutput')

/** Plays a file in the most recently registered page, or with a player program if no page is connected. */
export class AudioOutput implements AudioPlayer {
  readonly #playbackEnded = new Emitter<{ id: string; error?: string }>()
  readonly #files = new Map<string, string>()
  #pages: ConnectedClient[] = []
  readonly #emit: ServiceHandle<typeof voiceService>['emit']
  readonly #getFallbackPlayer: () => AudioPlayer

  constructor(emit: ServiceHandle<typeof voiceService>['emit'], getFallbackPlayer: () => AudioPlayer) {
    this.#emit = emit
    this.#getFallbackPlayer = getFallbackPlayer
  }

  registerPage(page: ConnectedClient): void {
    this.#pages = [...this.#pages.filter(({ signal }) => !signal.aborted), page]
  }

  /** Returns the file path of the active playback `id`, or undefined. */
  getFilePath(id: string): string | undefined {
    return this.#files.get(id)
  }

  handlePlaybackEnd(report: { id: string; error?: string }): void {
    this.#playbackEnded.emit(report)
  }

  async play(file: string, signal: AbortSignal): Promise<void> {
    const page = this.#pages.findLast((client) => !client.signal.aborted)
    if (!page) return this.#getFallbackPlayer().play(file, signal)
    const id = randomUUID()
    const listenerController = new AbortController()
    const timeoutMs = getPlaybackTimeoutMs(file)
    let timer: NodeJS.Timeout | undefined
    this.#files.set(id, file)
    using subscriptions = new DisposableStack()
    const cause = await new Promise<string | undefined>((resolve) => {
      subscriptions.use(this.#playbackEnded.on((report) => report.id === id && resolve(report.error)))
      for (const abortSignal of [signal, page.signal])
        abortSignal.addEventListener('abort', () => resolve(undefined), listenerController)
      timer = setTimeout(() => resolve(describeTimeout(timeoutMs)), timeoutMs)
      this.#emit('play', { id }, page)
    })
    clearTimeout(timer)
    listenerController.abort()
    this.#files.delete(id)
    if (signal.aborted || cause) this.#emit('stopPlayback', null, page)
    if (cause && !signal.aborted) throw new UserError(messages.playbackFailed({ cause }))
  }
}
