import { randomUUID } from 'node:crypto'
import { addAbortListener } from 'node:events'
import { dispose } from '../../../common/disposable.ts'
import { getMessages } from '../../../common/localization.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import { findTranscript } from '../../../session/agents/claude/transcripts/files.ts'
import { withTranscript } from '../../../session/agents/claude/transcripts/reader.ts'
import type { Conversation } from '../../../session/chat/conversation.ts'
import { getSessionArguments, type SessionStart } from '../../../session/chat/launch.ts'
import type { HostCore } from '../../core/core.ts'
import { PtyProcess, type TerminalSize } from './pty.ts'
import { getMessagesSince } from './transcript-messages.ts'

const messages = getMessages('terminal', 'handoff')

export interface TerminalListener {
  /** Called when `claude` starts, since the window may be resized while a reply is in progress. */
  getSize(): TerminalSize
  onStart(pty: PtyProcess): void
  onOutput(text: string): void
  signal: AbortSignal
}

/**
 * Returns true if the last chat item is a sign-in failure and onboarding is complete. During onboarding, `claude`
 * prompts for sign-in itself.
 */
function needsSignIn(conversation: Conversation, claudeState: string): boolean {
  const lastItem = conversation.items.list().findLast((item) => item.kind !== 'usage')
  if (lastItem?.kind !== 'notice' || lastItem.cure !== 'signIn') return false
  return /"hasCompletedOnboarding":\s*true/.test(readTextIfPresent(claudeState) ?? '')
}

/** Resolves when `conversation.activity` is `idle` or `signal` aborts. Never rejects. */
async function waitUntilIdle(conversation: Conversation, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  using _subscription = conversation.stateChanged.on(() => conversation.activity === 'idle' && resolve())
  using _abortListener = addAbortListener(signal, () => resolve())
  if (conversation.activity !== 'idle') await promise
}

/**
 * Runs an interactive `claude` on `conversation`, then imports its new messages. Resolves with the exit code,
 * or undefined if `signal` aborts.
 */
export async function runTerminalHandoff(
  { paths, log, assistant }: Pick<HostCore, 'paths' | 'log' | 'assistant'>,
  conversation: Conversation,
  { getSize, onStart, onOutput, signal }: TerminalListener,
): Promise<number | undefined> {
  await waitUntilIdle(conversation, signal)
  if (signal.aborted) return undefined
  const { id, sessionStart } = conversation
  const launch = assistant.getLaunch(conversation.requestedDirectory)
  const lease = await conversation.acquireLease()
  const startTimeMs = Date.now()
  const transcriptBefore = findTranscript(paths.claudeConfig, id)
  try {
    if (signal.aborted) return undefined
    // The conversation's `hasTranscript` is an assumption, and wrong session arguments would make `claude` exit.
    const start: SessionStart = transcriptBefore
      ? { mode: 'resume', id }
      : sessionStart.mode === 'fork'
        ? sessionStart
        : { mode: 'new', id }
    const loginArguments = needsSignIn(conversation, paths.claudeState) ? ['/login'] : []
    const pty = new PtyProcess(
      {
        ...launch,
        args: [
          ...loginArguments,
          ...getSessionArguments(start),
          ...conversation.configuration.getArguments(),
          ...launch.args,
        ],
      },
      getSize(),
      onOutput,
    )
    signal.addEventListener('abort', () => pty.stop())
    onStart(pty)
    const exitCode = await pty.exited
    return signal.aborted ? undefined : exitCode
  } finally {
    try {
      const transcriptAfter = findTranscript(paths.claudeConfig, id)
      const newItems = transcriptAfter
        ? withTranscript(transcriptAfter.path, (reader) =>
            getMessagesSince(reader.readForward(transcriptBefore?.size), startTimeMs),
          )
        : []
      if (newItems.length > 0) newItems.unshift({ kind: 'notice', id: randomUUID(), text: messages.continued() })
      conversation.items.apply(newItems.map((item) => ({ type: 'put', item })))
    } catch (error) {
      log('failed to read the transcript after the terminal handoff', { conversationId: id, error })
    }
    dispose(lease)
  }
}
