import { androidLineService } from '../../../../protocol/android-line.ts'
import type { ServiceHandle } from '../../../core/server/services.ts'
import type { LineController, LineProvider, LineProviderContext } from '../provider.ts'
import type { AndroidCaller } from './caller.ts'
import type { AndroidSetup } from './setup.ts'

function createController(context: LineProviderContext): LineController {
  let setup: AndroidSetup | undefined

  async function loadSetup(): Promise<AndroidSetup> {
    const { AndroidSetup } = await import('./setup.ts')
    setup ??= new AndroidSetup(context, () => service.emit('devicesChanged', null))
    return setup
  }

  const loadCaller = async (): Promise<AndroidCaller> => new (await import('./caller.ts')).AndroidCaller(context)

  const service: ServiceHandle<typeof androidLineService> = context.services.provide(androidLineService, {
    commands: {
      inspect: async () => (await loadSetup()).inspect(),
      selectPhone: async ({ serial }) => (await loadSetup()).selectPhone(serial),
      pair: async (credentials, { signal }) => (await loadSetup()).pair(credentials, signal),
      cancelPairing: async () => (await loadSetup()).cancelPairing(),
      calibrate: async () => (await loadSetup()).calibrate(),
      openDeveloperOptions: async () => (await loadSetup()).openDeveloperOptions(),
    },
  })

  return {
    open: async (options) => (await loadCaller()).open(options),
    getAssistedLine: async (isInteractive) => (await loadCaller()).getAssistedLine(isInteractive),
    [Symbol.dispose]: () => setup?.[Symbol.dispose](),
  }
}

export const androidProvider: LineProvider = {
  isSupported: () => true,
  isConfigured: ({ android }) => android.serial !== '',
  runChecks: async (_paths, { android }, canTranscribe) =>
    (await import('./checks.ts')).checkAndroid(android, canTranscribe()),
  createController,
}
