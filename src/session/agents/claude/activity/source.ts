import { disposeAsync } from '../../../../common/disposable.ts'
import { UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { forkChild } from '../../../../platform/child-process.ts'
import { type RemoteFunctions, RpcChild } from '../../../../platform/child-rpc.ts'
import { OnDemandChild } from '../../../../platform/on-demand-child.ts'
import { getEntryPath } from '../../../../platform/paths.ts'
import { withTimeout } from '../../../../platform/timeout.ts'
import type { ChangeGroup, FileChanges, SessionActivity } from '../../../../protocol/session-activity.ts'
import { isActive } from '../../../../protocol/session-status.ts'
import type { ActivitySource } from '../../agent.ts'
import type { TrackedSession } from '../tracked-session.ts'

const messages = getMessages('sessions', 'activitySource')

const IDLE_TIMEOUT_MS = 30_000
const READ_TIMEOUT_SECONDS = 60

interface ActivityQuery {
  transcriptPath: string
  cwd: string
  /** Infinity if the session's process has exited. */
  processStartedAt: number
}

export interface ActivityFunctions {
  getActivity(query: ActivityQuery): SessionActivity
  getFileChanges(query: ActivityQuery, group: ChangeGroup, path: string): FileChanges
}

/** Reads transcripts and files in a child process, since either may take longer than the host may stall. */
export function createActivitySource(findSession: (id: string) => TrackedSession | undefined): ActivitySource {
  const child = new OnDemandChild(
    () => new RpcChild<ActivityFunctions>(forkChild(getEntryPath('claude-activity')), {}),
    IDLE_TIMEOUT_MS,
  )

  async function querySession<Result>(
    id: string,
    call: (remote: RemoteFunctions<ActivityFunctions>, query: ActivityQuery) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { transcript, snapshot, entry } = findSession(id) ?? {}
    const transcriptPath = transcript?.file?.path
    if (!transcriptPath || !snapshot) return undefined
    const hasExited = !snapshot.live && !isActive(snapshot.status)
    const query = {
      transcriptPath,
      cwd: snapshot.cwd,
      processStartedAt: hasExited ? Number.POSITIVE_INFINITY : (entry?.startedAt ?? 0),
    }
    return withTimeout(
      child.run(({ remote }) => call(remote, query)),
      READ_TIMEOUT_SECONDS * 1000,
      (): never => {
        void disposeAsync(child)
        throw new UserError(messages.timedOut({ path: transcriptPath, seconds: READ_TIMEOUT_SECONDS }))
      },
    )
  }

  return {
    read: ({ id }) => querySession(id, (remote, query) => remote.getActivity(query)),
    readFileChanges: ({ id }, group, path) =>
      querySession(id, (remote, query) => remote.getFileChanges(query, group, path)),
  }
}
