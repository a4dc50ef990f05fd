import { createScheduleStore } from '../src/host/features/schedule/store.ts'
import type { scheduleService } from '../src/protocol/schedule.ts'
import { runBori, startHost } from '../tests/kit/bori.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { createSimulatedUser } from '../tests/schedule/simulated-user.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'

async function measureSchedule(jobCount: number): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const jobs = Array.from({ length: jobCount }, (_, index) => ({
      id: String(index),
      kind: 'reminder' as const,
      text: `Job ${index}`,
      when: { kind: 'cron' as const, pattern: `${index % 60} 9 29 2 *` },
      since: Date.now(),
    }))
    createScheduleStore(sandbox.paths).write({ jobs })
    const measureCommand = (...args: string[]) => collectSamples(5, () => measureMs(() => runBori(sandbox, args)))
    const listing = {
      samples: await measureCommand('schedule'),
      baseline: { label: 'bori --version', samples: await measureCommand('--version') },
    }

    const { page } = await startHost(sandbox)
    const schedule = page.getService<typeof scheduleService>('schedule')
    schedule.watch(() => {})
    const user = await createSimulatedUser(page)
    const addSamples: number[] = []
    const latencySamples = await collectSamples(5, async (index) => {
      const start = performance.now()
      const { next } = await schedule.call('save', { text: `remind me in 1 second about number ${index}` })
      addSamples.push(performance.now() - start)
      await user.waitForMessage(`number ${index}`)
      return Date.now() - Date.parse(next!)
    })
    const sentence = `check ${'the notes and '.repeat(jobCount)}the mail every weekday at nine`
    const previewSamples = await collectSamples(20, () => measureMs(() => schedule.call('preview', { text: sentence })))
    return [
      { label: `bori schedule, ${jobCount} jobs`, unit: 'ms', ...listing },
      { label: `add a job beside ${jobCount}`, unit: 'ms', samples: addSamples },
      { label: `reminder due → bubble sent, beside ${jobCount} jobs`, unit: 'ms', samples: latencySamples },
      { label: `read back a sentence of ${sentence.length} characters`, unit: 'ms', samples: previewSamples },
    ]
  } finally {
    await sandbox.close()
  }
}

export default async (): Promise<BenchmarkRow[]> => [...(await measureSchedule(2)), ...(await measureSchedule(190))]
