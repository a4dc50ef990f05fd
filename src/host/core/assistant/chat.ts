import type { Emitter } from '../../../common/emitter.ts'
import type { AttachmentSummary, ChatEvent, ChatItem, SlashCommand } from '../../../protocol/chat.ts'
import type { Conversation } from '../../../session/chat/conversation.ts'
import type { OutgoingMessage, TurnResult } from '../../../session/chat/turn.ts'

/** A slash command that Bori handles locally. The result of `run` is shown as a notice. */
export interface LocalSlashCommand extends Omit<SlashCommand, 'description'> {
  description(): string
  run(argument: string): string | undefined | Promise<string | undefined>
}

export type AttachedContent = Pick<OutgoingMessage, 'content' | 'attachments' | 'fallback'>

/** Builds a message from the user's text and files. */
export interface AttachmentSource {
  /** Builds the content for `text` and the staged or draft files in `ids`. */
  collect(text: string, ids: string[], conversationId: string): Promise<AttachedContent>
  /** Shows the draft files of `nextId`. The current ones are kept for `previousId`, or stay if it is undefined. */
  switchDraft(previousId: string | undefined, nextId: string): Promise<void>
  discardDraft(conversationId: string): Promise<void>
  /** Reads the files of an earlier message again. */
  reload(text: string, attachments: AttachmentSummary[]): Promise<AttachedContent>
}

export interface ResumeOptions {
  fork?: boolean
  /** Shown if Bori has no items of the conversation. */
  previousItems?: ChatItem[]
  /** The working directory, unless the conversation is already open. */
  directory?: string
}

/** The chat feature's interface to other features, injected by the composition root. */
export interface ChatApi {
  /** The current conversation. */
  readonly conversation: Conversation
  /** Emits for the current conversation only. */
  readonly itemChanged: Pick<Emitter<ChatEvent>, 'on'>
  /** Emits for every open conversation. */
  readonly turnEnded: Pick<Emitter<TurnResult & { id: string; isCurrent: boolean }>, 'on'>
  readonly switched: Pick<Emitter<{ previous: string; next: string }>, 'on'>
  /** Emits the id of a conversation before it is deleted or removed from the list. */
  readonly closing: Pick<Emitter<string>, 'on'>
  /** Whether conversation `id` is current, or runs in the background. */
  isOpen(id: string): boolean
  addCommand(command: LocalSlashCommand): void
  /** Resolves when `message` is accepted. */
  send(message: OutgoingMessage, attachmentIds?: string[]): Promise<unknown>
  /** Streams the reply to the message `messageId` in the speech bubble, even if the panel is open. */
  showReplyInBubble(messageId: string): void
  /** Shows `text` as a notice in the chat. It is not sent to Claude. */
  showNotice(text: string): void
  /** Makes a new conversation current. The previous one continues in the background. */
  startConversation(): Promise<void>
  /** Resumes or forks the Claude Code session `id`. */
  resumeConversation(id: string, options?: ResumeOptions): Promise<void>
  /**
   * Deletes Bori's record of conversation `id`, but not Claude Code's transcript. Rejects with the code `declined` if
   * it is busy and the user keeps it running.
   */
  deleteConversation(id: string): Promise<void>
}
