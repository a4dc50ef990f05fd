import { stripControlCharacters } from '../../../common/visible-text.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { askService } from '../../../protocol/chat.ts'
import { printStderr } from '../../cli/output.ts'
import { withHost } from '../../cli/with-host.ts'
import { ReplyPrinter } from './reply-printer.ts'
import { stageFiles } from './stage-files.ts'

export function runAskCommand(
  paths: Paths,
  { text, files, startsNewConversation }: { text: string; files: string[]; startsNewConversation: boolean },
): Promise<void> {
  return withHost(paths, async (host) => {
    const service = host.getService<typeof askService>('ask')
    const printer = new ReplyPrinter((chunk) => process.stdout.write(stripControlCharacters(chunk)))
    const promptControllers = new Map<string, AbortController>()
    let promptQueue: Promise<unknown> = Promise.resolve()

    service.on('changed', (change) => {
      printer.handleChange(change)
      const item = change.type === 'put' ? change.item : undefined
      if (item?.kind === 'notice') printStderr(item.text)
      if (item?.kind !== 'tool' || item.state !== 'running') return
      printer.finish()
      printStderr(`· ${item.name} ${item.summary.split('\n')[0]}`)
    })
    service.on('warning', printStderr)
    service.on('retry', (retry) => printStderr(retry.text))
    service.on('withdrawn', (id) => promptControllers.get(id)?.abort())
    service.on('prompt', (prompt) => {
      const abortController = new AbortController()
      promptControllers.set(prompt.id, abortController)
      // Concurrent prompts are shown sequentially.
      promptQueue = promptQueue
        .then(async () => {
          if (prompt.kind === 'consent' || abortController.signal.aborted) return
          const { promptOnTerminal } = await import('../../cli/terminal-prompt.ts')
          await service.call('answer', {
            id: prompt.id,
            answer: await promptOnTerminal(prompt, abortController.signal),
          })
        })
        .catch(() => {})
    })
    try {
      const message = {
        text,
        attachments: files.length > 0 ? await stageFiles(host, files) : [],
        startsNewConversation,
      }
      await service.call('run', message)
    } finally {
      printer.finish()
    }
  })
}
