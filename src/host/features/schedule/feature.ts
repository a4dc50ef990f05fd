import { existsSync } from 'node:fs'
import { disposeAsync } from '../../../common/disposable.ts'
import { UserError } from '../../../common/errors.ts'
import { scheduleService } from '../../../protocol/schedule.ts'
import { ConversationLog } from '../../../session/chat/conversation-log.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import { createConfirmer } from '../../core/confirmer.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import type { ConnectedClient } from '../../core/server/services.ts'
import { RunAnnouncer } from './announcer.ts'
import { messages } from './messages.ts'
import { runPromptJob } from './prompt-job.ts'
import { type JobRequester, JobRequestHandler } from './request-handler.ts'
import { Scheduler } from './scheduler.ts'
import { createScheduleStore } from './store.ts'
import { registerScheduleTools } from './tools.ts'
import { getSystemTime } from './trigger.ts'

const getRequester = (client: ConnectedClient): JobRequester => (client.kind === 'page' ? 'user' : client.signal)

export interface ScheduleFeature extends Feature {
  /** Deletes the log entry, report and bubble of the run that used conversation `id`, stopping it if it is active. */
  deleteRunsByConversationId(id: string): void
}

export function createScheduleFeature(
  core: Omit<HostCore, 'server' | 'hotkeys' | 'menu'>,
  { chat }: { chat: Pick<ChatApi, 'conversation' | 'resumeConversation'> },
): ScheduleFeature {
  const { paths, log, services, settings, desktop, petMood, assistant } = core
  const scheduler = new Scheduler({
    store: createScheduleStore(paths),
    getTime: getSystemTime,
    runPrompt: (job, id, signal) => runPromptJob(assistant, job, id, signal),
    log,
  })
  const getChatDirectory = (): string => chat.conversation.requestedDirectory
  const handler = new JobRequestHandler({ ...core, getChatDirectory }, scheduler, createConfirmer(core))
  const announcer = new RunAnnouncer(core, scheduler, openRun)

  async function openRun(id: string): Promise<void> {
    const isFinished = scheduler.runs.some((run) => run.id === id && run.outcome !== 'running')
    if (!isFinished || !existsSync(new ConversationLog(paths.home, id).path))
      throw new UserError(messages.conversationUnavailable())
    await chat.resumeConversation(id)
    desktop.openPanel()
  }

  const service = services.provide(scheduleService, {
    state: () => scheduler.state,
    commands: {
      preview: (request) => handler.preview(request),
      interpret: (request, client) => handler.interpret(request, client.signal),
      save: (request, client) => handler.save(request, getRequester(client)),
      change: ({ id, action }, client) => handler.change(id, action, getRequester(client)),
      stop: () => scheduler.stop(),
      openRun: ({ id }) => openRun(id),
    },
  })
  registerScheduleTools(core, scheduler, handler)

  return {
    deleteRunsByConversationId: (id) => scheduler.deleteRun(id),
    start() {
      scheduler.changed.on(() => {
        service.notifyChanged()
        petMood.set('schedule', scheduler.isRunning ? 'working' : undefined)
        announcer.update()
      })
      for (const source of [settings, desktop]) source.changed.on(() => announcer.update())
      scheduler.start()
    },
    async [Symbol.asyncDispose]() {
      if (!core.isTemporary) announcer.update()
      await disposeAsync(scheduler)
    },
  }
}
