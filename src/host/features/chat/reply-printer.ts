import type { ChatChange } from '../../../protocol/chat.ts'

/** Prints replies to a stream that cannot be rewound, so text that is streamed again is not printed twice. */
export class ReplyPrinter {
  #replyId?: string
  /** The output of the current reply, which may have been removed since. */
  #printed = ''
  /** The current reply's length. It is less than the length of `#printed` while a retry repeats the text. */
  #offset = 0
  #isRemoved = false
  readonly #write: (text: string) => void

  constructor(write: (text: string) => void) {
    this.#write = write
  }

  handleChange(change: ChatChange): void {
    if (change.type === 'remove') this.#isRemoved ||= change.id === this.#replyId
    else if (change.type === 'append') this.#append(change.text)
    else if (change.item.kind === 'reply') {
      if (change.item.id !== this.#replyId && !this.#isRemoved) this.finish()
      this.#replyId = change.item.id
      this.#isRemoved = false
      this.#offset = 0
      this.#append(change.item.text)
    }
  }

  /** Ends the line, before other output and at the end. */
  finish(): void {
    if (this.#printed && !this.#printed.endsWith('\n')) this.#write('\n')
    this.#printed = ''
    this.#offset = 0
  }

  #append(delta: string): void {
    const offset = this.#offset
    // Slicing flattens the string, which would make every delta cost the whole reply.
    const repeated = offset < this.#printed.length ? this.#printed.slice(offset, offset + delta.length) : ''
    let output = delta.slice(repeated.length)
    if (!delta.startsWith(repeated)) {
      // The retried reply differs from the printed text, so it starts on a new line.
      output = this.#printed.slice(0, offset) + delta
      this.finish()
    }
    if (output) this.#write(output)
    this.#printed += output
    this.#offset = offset + delta.length
  }
}
