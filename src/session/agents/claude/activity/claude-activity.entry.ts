import { serveParent } from '../../../../platform/child-rpc.ts'
import { ActivityReader } from './reader.ts'
import type { ActivityFunctions } from './source.ts'

const reader = new ActivityReader()

serveParent<ActivityFunctions>({
  getActivity: ({ transcriptPath, cwd, processStartedAt }) =>
    reader.readLog(transcriptPath).getActivity(cwd, processStartedAt),
  getFileChanges: ({ transcriptPath, cwd, processStartedAt }, group, path) =>
    reader.readLog(transcriptPath).getFileChanges(cwd, processStartedAt, group, path),
})
