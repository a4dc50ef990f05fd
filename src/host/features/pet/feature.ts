import { UserError } from '../../../common/errors.ts'
import { getPetSize, resolveSavedPosition } from '../../../common/screens.ts'
import { resolveUserPath } from '../../../platform/paths.ts'
import { type PetPack, type PetState, petService, type SavedPosition } from '../../../protocol/pet.ts'
import { DEFAULT_PACK_KEY, MAX_PACK_ZIP_MEGABYTES } from '../../../protocol/pet-limits.ts'
import type { Screens } from '../../../protocol/shell.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { ActivePack } from './active-pack.ts'
import { buildPetMenu } from './menu.ts'
import { messages } from './messages.ts'
import { validateSheetPixels } from './pack.ts'
import { createPackLibrary, createPositionStore } from './stores.ts'

type PetDependencies = Pick<
  HostCore,
  'paths' | 'log' | 'isTemporary' | 'settings' | 'services' | 'server' | 'desktop' | 'menu' | 'bubble'
>

/**
 * Manages pet packs and the saved position. The behavior state machine runs in the pet's page, in sync with its frames.
 */
export function createPet(core: PetDependencies): Feature {
  const { paths, log, settings, services, server, desktop, menu, bubble } = core
  const library = createPackLibrary(paths)
  const activePack = new ActivePack(library)
  const positionStore = createPositionStore(paths)
  let savedPosition = runOrLogError(() => positionStore.read().spot)
  // Cached on each settings change, since every `move` command needs it.
  let size = getPetSize(settings.current.pet.size)
  let requestedPackKey: string | undefined

  /**
   * Logs an error of the position store and returns undefined. The error is not fatal; `bori doctor` reports the file.
   */
  function runOrLogError<T>(action: () => T): T | undefined {
    try {
      return action()
    } catch (error) {
      return void log('failed to read or write the pet position', { error })
    }
  }

  function getScreens(): Screens | undefined {
    const [primary, ...otherScreens] = desktop.display.screens
    return primary && [primary, ...otherScreens]
  }

  function getState(): PetState {
    const { pet, doNotDisturb } = settings.current
    const hasOpenPopup = desktop.isPanelOpen || desktop.areBubblesVisible
    const { pack, errorMessage } = activePack
    return {
      ...pet,
      pack,
      errorMessage,
      doNotDisturb,
      hasOpenPopup,
      screens: getScreens(),
      isComposited: desktop.display.isComposited,
      savedPosition,
    }
  }

  function savePosition(position: SavedPosition): void {
    savedPosition = position
    runOrLogError(() => positionStore.write({ spot: savedPosition }))
    service.notifyChanged()
    menu.refresh()
  }

  async function emitPacksChanged(pack: PetPack): Promise<PetPack> {
    if (pack.key === activePack.pack?.key) await activePack.load(pack.key)
    service.emit('packsChanged', null)
    return pack
  }

  async function selectPack(key: string): Promise<void> {
    await validateSheetPixels(await library.load(key))
    settings.set('pet.pack', key)
    requestedPackKey = key
    await activePack.load(key)
  }

  const service = services.provide(petService, {
    state: getState,
    commands: {
      move: (position) => desktop.setPetBounds({ ...position, ...size }),
      savePosition,
      setShape: ({ rectangles, scale }) => desktop.windows.setInputRegion('pet', rectangles, scale),
      getPointer: () => desktop.windowSystem.getPointerPosition(),
      list: () => library.list(),
      add: ({ path }) => library.addPath(resolveUserPath(path)).then(emitPacksChanged),
      use: ({ key }) => selectPack(key),
      remove: async ({ key }) => {
        await library.remove(key)
        if (settings.current.pet.pack === key) await selectPack(DEFAULT_PACK_KEY)
        service.emit('packsChanged', null)
      },
      reportDecodeError: async ({ key }) => {
        if (key !== activePack.pack?.key || key === DEFAULT_PACK_KEY) return
        await activePack.load(DEFAULT_PACK_KEY, messages.corruptImage({ file: `${key}/spritesheet` }))
      },
      showError: ({ text }) => void bubble.show({ id: 'pet', text }),
    },
  })

  server.addRoute('pet-image', {
    maxBytes: 0,
    handle: async (_, query) => {
      const key = query.get('key') ?? ''
      const imageBytes = query.has('row')
        ? await library.readSvgRow(key, Number(query.get('row')))
        : (await library.load(key)).sheet.bytes
      if (!imageBytes) throw new UserError(messages.unknownPack({ key }))
      return imageBytes
    },
  })
  server.addRoute('pet-zip', {
    maxBytes: MAX_PACK_ZIP_MEGABYTES * 2 ** 20,
    handle: (body, query) => library.addZip(body, query.get('name') ?? 'pet.zip').then(emitPacksChanged),
  })

  menu.addGroup(40, () =>
    buildPetMenu(core, getState(), {
      requestActivity: (activity) => service.emit('activityRequested', activity),
      moveTo: (position) => {
        savePosition(position)
        service.emit('moveRequested', position)
      },
    }),
  )

  function applySettings(): void {
    const { pet } = settings.current
    size = getPetSize(pet.size)
    if (pet.pack !== requestedPackKey)
      activePack.load(pet.pack).catch((error) => log('failed to load the default pet pack', { error }))
    requestedPackKey = pet.pack
  }

  activePack.changed.on(() => {
    if (activePack.errorMessage)
      bubble.show({ id: 'pet', title: messages.fallbackTitle(), text: activePack.errorMessage })
  })
  desktop.displayChanged.on(() => {
    const screens = getScreens()
    // Once the pet window is open, the page controls its position.
    if (screens && (desktop.windows.getOpenCount('pet') === 0 || desktop.isPetHidden))
      desktop.setPetBounds({ ...resolveSavedPosition(savedPosition, size, screens), ...size })
  })
  if (!core.isTemporary) {
    settings.changed.on(applySettings)
    applySettings()
  }
  for (const emitter of [settings.changed, desktop.changed, desktop.displayChanged, activePack.changed])
    emitter.on(service.notifyChanged)
  return {}
}
