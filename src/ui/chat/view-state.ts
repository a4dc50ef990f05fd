import { Emitter } from '../../common/emitter.ts'

/** Which of the chat's auxiliary views are open. Shared by the panel's header and the page. */
class ChatViewState {
  readonly changed = new Emitter()
  isListOpen = false
  isFindOpen = false

  update(change: Partial<Pick<ChatViewState, 'isListOpen' | 'isFindOpen'>>): void {
    Object.assign(this, change)
    this.changed.emit()
  }
}

export const chatViewState = new ChatViewState()
