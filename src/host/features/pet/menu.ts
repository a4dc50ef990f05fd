import { getMessages } from '../../../common/localization.ts'
import { getDockingEdge, toSavedPosition } from '../../../common/screens.ts'
import type { PetState, SavedPosition } from '../../../protocol/pet.ts'
import type { HostCore } from '../../core/core.ts'
import type { MenuEntry } from '../../core/desktop/menu.ts'

const messages = getMessages('pet', 'menu')

interface PetMenuActions {
  requestActivity(activity: 'walk' | 'nap'): void
  moveTo(savedPosition: SavedPosition): void
}

export function buildPetMenu(
  { desktop, settings }: Pick<HostCore, 'desktop' | 'settings'>,
  state: PetState,
  actions: PetMenuActions,
): MenuEntry[] {
  const { screens, savedPosition, pinned } = state
  const galleryEntry = { id: 'pets', label: messages.pets(), run: () => desktop.openPanel('pets') }
  if (!screens || desktop.isPetHidden) return [galleryEntry]
  const isDocked = savedPosition?.tucked !== undefined
  const toggleDocked = (): void => {
    const bounds = desktop.petBounds
    actions.moveTo(
      toSavedPosition(bounds, isDocked ? undefined : getDockingEdge(bounds, bounds, screens), bounds, screens),
    )
  }
  const isStationary = pinned || isDocked || state.reduceMotion || state.doNotDisturb || state.hasOpenPopup
  return [
    ...(isStationary ? [] : [{ id: 'walk', label: messages.walk(), run: () => actions.requestActivity('walk') }]),
    { id: 'nap', label: messages.nap(), run: () => actions.requestActivity('nap') },
    { id: 'pin', label: messages.pin(), checked: pinned, run: () => settings.set('pet.pinned', !pinned) },
    { id: 'tuck', label: messages.tuck(), checked: isDocked, run: toggleDocked },
    galleryEntry,
  ]
}
