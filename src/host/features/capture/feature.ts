import { describeError } from '../../../common/errors.ts'
import { formatLocalDate } from '../../../common/local-time.ts'
import { getMessages } from '../../../common/localization.ts'
import { captureService } from '../../../protocol/capture.ts'
import type { Rectangle } from '../../../protocol/shell.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { bindSettingHotkey } from '../../core/desktop/setting-hotkey.ts'
import type { PickRegion } from './capture-screen.ts'

const messages = getMessages('capture', 'feature')

interface CaptureDependencies {
  attachments: { attachBytes(name: string, bytes: Buffer): Promise<void> }
  quickAsk: { open(): void }
}

type CoreSubset = Pick<HostCore, 'log' | 'services' | 'server' | 'settings' | 'desktop' | 'hotkeys' | 'menu' | 'bubble'>

function createFileName(now: Date): string {
  return `${messages.fileName()} ${formatLocalDate(now.getTime())} ${now.toTimeString().slice(0, 8).replaceAll(':', '.')}.png`
}

/** Creates "Look at my screen". Only a hotkey, the menu or a page starts it; it registers no tool for Claude. */
export function createCapture(core: CoreSubset, { attachments, quickAsk }: CaptureDependencies): Feature {
  const { log, services, server, desktop, menu, bubble } = core
  let isCapturing = false
  let picking: (Parameters<PickRegion>[0] & { resolve(region?: Rectangle): void }) | undefined

  const pickRegion: PickRegion = async (request) => {
    const { promise, resolve } = Promise.withResolvers<Rectangle | undefined>()
    picking = { ...request, resolve }
    service.notifyChanged()
    desktop.windows.openWindow('capture', request.windowBounds)
    try {
      return await promise
    } finally {
      picking = undefined
      service.notifyChanged()
      desktop.windows.closeWindow('capture')
    }
  }

  async function attachCapture(): Promise<void> {
    if (isCapturing) return picking?.resolve()
    isCapturing = true
    try {
      const opensPanel = !desktop.isQuickAskOpen && (await desktop.isPanelFocused())
      const png = await (await import('./capture-screen.ts')).captureScreen(desktop, pickRegion)
      if (opensPanel && png) desktop.openPanel('chat')
      else if (!opensPanel && (png || desktop.isQuickAskOpen)) quickAsk.open()
      if (png) await attachments.attachBytes(createFileName(new Date()), png)
    } finally {
      isCapturing = false
    }
  }

  async function captureAndReport(): Promise<void> {
    try {
      await attachCapture()
    } catch (error) {
      log('screen capture failed', { error })
      const { message, code } = describeError(error)
      const openSettings = async (): Promise<void> => (await import('./system-picker.ts')).openPermissionSettings()
      const actions = code === 'screen_permission' ? [{ label: messages.openSettings(), run: openSettings }] : []
      bubble.show({ id: 'capture', title: messages.failed(), text: message, sticky: true, actions })
    }
  }

  const service = services.provide(captureService, {
    state: () => ({ picker: picking?.picker }),
    commands: {
      start: () => void captureAndReport(),
      finish: ({ region }) => picking?.resolve(region),
    },
  })
  server.addRoute('capture', { maxBytes: 0, handle: () => picking?.png })
  desktop.closed.on((surface) => surface === 'capture' && picking?.resolve())
  menu.addGroup(0, () =>
    desktop.isWindowed ? [{ id: 'capture', label: messages.title(), run: captureAndReport }] : [],
  )

  return { start: () => bindSettingHotkey(core, ({ hotkeys }) => hotkeys.capture, captureAndReport) }
}
