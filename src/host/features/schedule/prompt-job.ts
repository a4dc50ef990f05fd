import { getMessages } from '../../../common/localization.ts'
import type { Conversation } from '../../../session/chat/conversation.ts'
import type { TurnResult } from '../../../session/chat/turn.ts'
import type { Assistant } from '../../core/assistant/assistant.ts'
import { formatJobTitle } from './describe.ts'
import { messages } from './messages.ts'
import type { ScheduledJob } from './store.ts'
import type { RunResult } from './transitions.ts'
import { getDirectoryError } from './views.ts'

const reportMessages = getMessages('schedule', 'promptJob')

/** Background task types whose result arrives in a later turn. Others, such as a shell command, may never end. */
const AWAITED_TASK_TYPES = ['local_agent', 'remote_agent', 'local_workflow', 'mcp_task']

function toRunResult({ reply, isStopped, failure }: TurnResult, conversation: Conversation): RunResult {
  if (failure) return { outcome: 'failed', report: failure.text }
  if (isStopped) return { outcome: 'stopped', report: messages.stopped() }
  const tasks = conversation.backgroundTasks.map(({ description }) => description).join(', ')
  const report = reply || messages.noReply()
  return { outcome: 'done', report: tasks ? `${report}\n\n${reportMessages.stoppedTasks({ tasks })}` : report }
}

/** Sends `prompt` and resolves with the last turn's result, once the session is idle and no task is awaited. */
function runUntilIdle(conversation: Conversation, prompt: string, signal: AbortSignal): Promise<RunResult> {
  return new Promise((resolve) => {
    let lastResult: TurnResult | undefined
    let expectsAnotherTurn = false
    conversation.turnEnded.on((result) => {
      lastResult = result
      expectsAnotherTurn = conversation.backgroundTasks.some(({ type }) => AWAITED_TASK_TYPES.includes(type))
    })
    conversation.stateChanged.on(() => {
      if (!lastResult) return
      const { process } = conversation.warmProcess
      if (lastResult.failure || !(expectsAnotherTurn || process?.isRunning))
        resolve(toRunResult(lastResult, conversation))
      else if (!process) resolve({ outcome: 'failed', report: reportMessages.exited() })
    })
    signal.addEventListener('abort', () => resolve({ outcome: 'stopped', report: messages.stopped() }))
    void conversation.send({ text: prompt })
  })
}

/** Runs `job` in a new conversation `id`, and closes its process afterwards. */
export async function runPromptJob(
  assistant: Assistant,
  job: ScheduledJob,
  id: string,
  signal: AbortSignal,
): Promise<RunResult> {
  const directoryError = getDirectoryError(job)
  if (directoryError) return { outcome: 'failed', report: directoryError }
  if (job.folder && !(await assistant.trustedDirectories.confirm(job.folder, signal))) {
    return { outcome: 'failed', report: messages.untrusted({ directory: job.folder }) }
  }
  signal.throwIfAborted()
  const origin = { kind: 'job', label: formatJobTitle(job.text) } as const
  const conversation = assistant.openConversation({
    id,
    getOrigin: () => origin,
    getDirectory: () => job.folder ?? assistant.brainDirectory,
  })
  try {
    return await runUntilIdle(conversation, job.text, signal)
  } finally {
    await assistant.closeConversation(conversation)
  }
}
