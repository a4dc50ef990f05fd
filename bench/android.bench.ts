import { createCaptureOptions } from '../src/phone/android/capture.ts'
import { AndroidLine } from '../src/phone/android/line.ts'
import { runProgram } from '../src/platform/child-process.ts'
import { androidSettingsSchema } from '../src/protocol/settings/android.ts'
import { startAdbServer } from '../tests/android/adb-server.ts'
import { FakePhone, installScrcpy } from '../tests/android/fake-phone.ts'
import { runBori } from '../tests/kit/bori.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { createAndroidInbox } from './phone/android-inbox.ts'
import { type BenchmarkRow, collectTimingsMs, getMedian } from './report.ts'

const MESSAGE_COUNT = 88_161

async function measureKeyPressesMs(sandbox: Sandbox): Promise<number[]> {
  const settings = androidSettingsSchema.parse({})
  const line = new AndroidLine(sandbox.env, {
    phone: settings,
    capture: await createCaptureOptions(sandbox.env, settings),
  })
  const call = await line.dial('0800000101', () => {}, new AbortController().signal)
  return collectTimingsMs(20, () => call.press('1')).finally(() => call.hangUp())
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    installScrcpy(sandbox)
    const phone = new FakePhone()
    await (await startAdbServer(sandbox)).plugIn(phone)
    const measureScansMs = (messageCount: number, runCount: number) => {
      phone.inbox = createAndroidInbox(messageCount)
      return collectTimingsMs(runCount, async () => {
        phone.commands.length = 0
        const { code, stderr } = await runBori(sandbox, ['ads', 'scan', '--android', '--json'])
        if (code !== 0) throw new Error(stderr)
      })
    }
    const largeSamples = await measureScansMs(MESSAGE_COUNT * 10, 1)
    const samples = await measureScansMs(MESSAGE_COUNT, 3)
    const commands = [...phone.commands]
    const transferSamples = await collectTimingsMs(3, async () => {
      for (const argv of commands) {
        const commandLine = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')
        const { code, stderr } = await runProgram('adb', ['shell', commandLine], { env: sandbox.env })
        if (code !== 0) throw new Error(stderr)
      }
    })
    return [
      {
        label: `\`bori ads scan --android\`, 88,161 messages, ${commands.length} commands on the stand-in phone`,
        unit: 'ms',
        samples,
        baseline: { label: '`adb shell` running those commands', samples: transferSamples },
      },
      {
        label: '`bori ads scan --android`, 881,610 messages',
        unit: 'ms',
        samples: largeSamples,
        baseline: { label: 'a tenth of them', samples },
        budget: 'linear (≤ 12×)',
        meetsBudget: getMedian(largeSamples) <= getMedian(samples) * 12,
      },
      {
        label: 'one key on the stand-in phone, with its checks',
        unit: 'ms',
        samples: await measureKeyPressesMs(sandbox),
      },
    ]
  } finally {
    await sandbox.close()
  }
}
