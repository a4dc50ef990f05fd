import { isDeepStrictEqual } from 'node:util'
import { UserError } from '../../../common/errors.ts'
import { scheduleLabels } from '../../../common/schedule-labels.ts'
import { resolveUserPath } from '../../../platform/paths.ts'
import type { JobAction, JobInterpretation, JobPreview, JobRequest, JobView } from '../../../protocol/schedule.ts'
import type { ConfirmAction } from '../../core/confirmer.ts'
import type { HostCore } from '../../core/core.ts'
import { describeTrigger, formatJobTitle } from './describe.ts'
import { messages } from './messages.ts'
import type { Scheduler } from './scheduler.ts'
import type { NewJob, ScheduledJob } from './store.ts'
import { getSystemTime } from './trigger.ts'
import { createPreview, isDirectory, toJobView } from './views.ts'

/** A page acts as `user`. Any other requester needs the user's consent, and cancels by aborting its signal. */
export type JobRequester = 'user' | AbortSignal

const getDefinition = ({ kind, text, when, folder }: NewJob): unknown[] => [kind, text, when, folder]

/** Returns the lines that describe `job` in a consent prompt. */
function describeJob(job: NewJob, willRun: boolean): string[] {
  const { when, repeats, upcoming } = createPreview(job, getSystemTime())
  return [
    job.text,
    `${scheduleLabels[job.kind]()} · ${when}`,
    ...(repeats ? [messages.next({ time: upcoming.join(' · ') })] : []),
    ...(job.folder ? [messages.workingDirectory({ directory: job.folder })] : []),
    ...(job.kind === 'prompt' && willRun ? [messages.usageNotice()] : []),
  ]
}

interface HandlerDependencies extends Pick<HostCore, 'assistant' | 'isTemporary'> {
  /** Returns the directory of the chat's current conversation, which is a new job's default. */
  getChatDirectory(): string
}

/** Validates the requests of the page, the CLI and Claude's tools, and obtains consent for them. */
export class JobRequestHandler {
  readonly #core: HandlerDependencies
  readonly #scheduler: Scheduler
  readonly #confirmAction: ConfirmAction

  constructor(core: HandlerDependencies, scheduler: Scheduler, confirm: ConfirmAction) {
    this.#core = core
    this.#scheduler = scheduler
    this.#confirmAction = confirm
  }

  /** Returns null if `request` needs an interpretation. */
  async preview(request: JobRequest): Promise<JobPreview | null> {
    const job = await this.#parse(request)
    return job ? createPreview(job, getSystemTime()) : null
  }

  async interpret(request: JobRequest, signal: AbortSignal): Promise<JobInterpretation> {
    return (await import('./interpreter.ts')).interpretRequest(this.#core.assistant, request, getSystemTime(), signal)
  }

  /** Adds a job or, given `request.id`, edits one. */
  async save(request: JobRequest, requester: JobRequester): Promise<JobView> {
    const existingJob = this.#findJob(request)
    if (!existingJob) this.#scheduler.assertCapacity()
    const job = await this.#parse(request)
    if (!job) throw (await import('./request.ts')).createUnparsedError(request, messages.ambiguous())
    const body = describeJob(job, true)
    if (existingJob) {
      if (isDeepStrictEqual(getDefinition(job), getDefinition(existingJob)))
        throw new UserError(messages.noChange(), 'usage')
      const previous = `${formatJobTitle(existingJob.text)} · ${describeTrigger(existingJob.when, getSystemTime())}`
      await this.#confirm(requester, {
        title: messages.edit(),
        confirmLabel: messages.save(),
        body: [...body, messages.previous({ job: previous })],
      })
    } else {
      const title = job.kind === 'prompt' ? messages.addPrompt() : messages.addReminder()
      await this.#confirm(requester, { title, confirmLabel: messages.add(), body })
    }
    if (request.directory && job.folder) await this.#confirmTrust(requester, job.folder)
    this.#assertRequestCurrent(requester, existingJob)
    const time = getSystemTime()
    // An occurrence that passed while the consent prompt was open does not count as missed.
    const savedJob = existingJob
      ? this.#scheduler.edit(existingJob.id, job)
      : this.#scheduler.add({ ...job, since: time.now })
    return toJobView(savedJob, time)
  }

  async change(id: string, action: JobAction, requester: JobRequester): Promise<void> {
    const job = this.#scheduler.find(id)
    if (action === 'run' && this.#core.isTemporary) throw new UserError(messages.petOff())
    const body = describeJob(job, action === 'run' || action === 'resume')
    await this.#confirm(requester, {
      title: messages.change({ action }),
      confirmLabel: messages.changeConfirmLabel({ action }),
      body,
    })
    this.#assertRequestCurrent(requester, job)
    this.#scheduler.change(id, action)
  }

  #findJob({ id }: JobRequest): ScheduledJob | undefined {
    return id === undefined ? undefined : this.#scheduler.find(id)
  }

  async #parse(request: JobRequest): Promise<NewJob | undefined> {
    const { parseRequest } = await import('./request.ts')
    const existingJob = this.#findJob(request)
    const job = parseRequest(request, getSystemTime(), existingJob)
    if (job?.kind === 'reminder' && request.directory) throw new UserError(messages.reminderDirectory(), 'usage')
    return job?.kind === 'prompt' ? { ...job, folder: this.#resolveDirectory(request, existingJob) } : job
  }

  /** Returns undefined for the brain, so that the job follows it if it moves. */
  #resolveDirectory({ directory }: JobRequest, existingJob: ScheduledJob | undefined): string | undefined {
    const { brainDirectory } = this.#core.assistant
    const folder = this.#core.getChatDirectory()
    if (directory === undefined)
      return existingJob ? existingJob.folder : folder === brainDirectory ? undefined : folder
    const path = directory.trim() ? resolveUserPath(directory) : brainDirectory
    if (path === brainDirectory) return undefined
    if (!isDirectory(path)) throw new UserError(messages.noDirectory({ directory: path }), 'usage')
    return path
  }

  async #confirm(requester: JobRequester, consent: Parameters<ConfirmAction>[0]): Promise<void> {
    if (requester !== 'user') await this.#confirmAction(consent, requester)
  }

  /** A temporary host cannot show the trust prompt, so it is deferred to the job's first run. */
  async #confirmTrust(requester: JobRequester, directory: string): Promise<void> {
    const { isTemporary, assistant } = this.#core
    const isTrusted =
      isTemporary ||
      (await assistant.trustedDirectories.confirm(directory, requester === 'user' ? undefined : requester))
    if (!isTrusted) throw new UserError(messages.untrusted({ directory }))
  }

  /** Throws if `requester` aborted, or `shownJob` was edited, since the consent prompt was shown. */
  #assertRequestCurrent(requester: JobRequester, shownJob: ScheduledJob | undefined): void {
    if (requester !== 'user' && requester.aborted) throw new UserError(messages.stopped())
    if (shownJob && !isDeepStrictEqual(getDefinition(shownJob), getDefinition(this.#scheduler.find(shownJob.id)))) {
      throw new UserError(messages.editConflict())
    }
  }
}
