import { resolve } from 'node:path'
import type { HostClient } from '../../../common/client.ts'
import type { attachmentsService } from '../../../protocol/attachments.ts'
import { printStderr } from '../../cli/output.ts'

/** Resolves with the attachment ids for `files`. Prints a notice on stderr for each file that is not sent in full. */
export async function stageFiles(host: HostClient, files: string[]): Promise<string[]> {
  const paths = files.map((file) => resolve(file))
  const { ids, notices } = await host.getService<typeof attachmentsService>('attachments').call('stage', { paths })
  for (const notice of notices) printStderr(notice)
  return ids
}
