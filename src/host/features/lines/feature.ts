import type { AudioListener, LineOpener } from '../../../phone/line.ts'
import type { RealLineId } from '../../../protocol/line-ids.ts'
import { linesService } from '../../../protocol/lines.ts'
import type { Feature } from '../../core/core.ts'
import { LineProcess } from './line-process.ts'
import type { LineController, LinesCore, LineVoice } from './provider.ts'
import { LINE_IDS_BY_PRIORITY, lineProviders, listSupportedLines, selectLine } from './registry.ts'

export function createLinesFeature(core: LinesCore, { voice }: { voice: LineVoice }): Feature & LineOpener {
  const { settings, services } = core
  const processes = new Set<Pick<LineProcess<unknown>, 'hangUp'>>()

  function spawnLine<Config>(entryName: string, onAudio?: AudioListener): LineProcess<Config> {
    const lineProcess = new LineProcess<Config>(entryName, onAudio)
    processes.add(lineProcess)
    void lineProcess.exited.then(() => processes.delete(lineProcess))
    return lineProcess
  }

  const controllers = Object.fromEntries(
    LINE_IDS_BY_PRIORITY.map((id) => [id, lineProviders[id].createController({ ...core, voice, spawnLine })]),
  ) as Record<RealLineId, LineController>

  const service = services.provide(linesService, {
    state() {
      const supportedIds = listSupportedLines()
      return { supportedIds, preferredId: selectLine(settings.current.lines, supportedIds) }
    },
    commands: { isAssisted: async (id) => (await controllers[id].getAssistedLine?.(false)) !== undefined },
  })
  settings.changed.on(service.notifyChanged)

  return {
    getPreferredLine: () => selectLine(settings.current.lines, listSupportedLines()),
    open: (id, options) => controllers[id].open(options),
    getAssistedLine: async (id, isInteractive) => controllers[id].getAssistedLine?.(isInteractive),
    async [Symbol.asyncDispose]() {
      for (const controller of Object.values(controllers)) controller[Symbol.dispose]?.()
      await Promise.all([...processes].map((lineProcess) => lineProcess.hangUp()))
    },
  }
}
