import { getErrorMessage } from '../../common/errors.ts'
import { getPetSize } from '../../common/screens.ts'
import type { menuService } from '../../protocol/desktop.ts'
import type { PetState } from '../../protocol/pet.ts'
import type { PetMoodState } from '../../protocol/pet-mood.ts'
import type { voiceService } from '../../protocol/voice.ts'
import { desktopClient, hostClient } from '../common/host.ts'
import { PetController, type PetInputs } from './controller.ts'
import { readDropData } from './drop-data.ts'
import { attachInputHandlers } from './input-handlers.ts'
import { formatAccessibleName } from './moods.ts'
import './pet.css'
import { getLocalizedLabels, petClient, petMoodClient, reducedMotionQuery } from './service.ts'
import { playSoundEffect } from './sound-effects.ts'
import { SpriteRenderer } from './sprite-renderer.ts'
import { PetView } from './view.ts'

const voiceClient = hostClient.getService<typeof voiceService>('voice')

const main = document.body.appendChild(document.createElement('main'))
const heading = main.appendChild(document.createElement('h1'))
const button = main.appendChild(document.createElement('button'))
const canvas = button.appendChild(document.createElement('canvas'))
const badge = button.appendChild(document.createElement('span'))
for (const decoration of [canvas, badge]) decoration.ariaHidden = 'true'

const view = new PetView(await SpriteRenderer.create(canvas), { button, canvas, badge })
let state: PetState | undefined
let mood: PetMoodState = { mood: 'idle', count: 0 }
let controller: PetController | undefined
let isSpeaking = false

function createController(inputs: PetInputs): PetController {
  const newController = new PetController(inputs, Date.now() >>> 0, {
    render: (renderState) => void view.render(renderState),
    moveWindow: (position) => void petClient.call('move', position),
    savePosition: (savedPosition) => void petClient.call('savePosition', savedPosition),
    getPointer: () => petClient.call('getPointer'),
    playSoundEffect,
  })
  attachInputHandlers(button, newController, {
    onClick: () => void (isSpeaking ? voiceClient.call('stopSpeaking') : desktopClient.call('togglePanel')),
    onContextMenu: (position) => void hostClient.getService<typeof menuService>('menu').call('open', position),
  })
  return newController
}

function applyState(): void {
  const { pack, screens } = state ?? {}
  if (!state || !pack || !screens) return
  const inputs = {
    ...state,
    pack,
    screens,
    petMood: mood,
    reduceMotion: state.reduceMotion || reducedMotionQuery.matches,
  }
  heading.textContent = getLocalizedLabels(pack).displayName
  button.ariaLabel = formatAccessibleName(getLocalizedLabels(pack).displayName, mood)
  view.configure(pack, getPetSize(state.size), state.isComposited)
  if (controller) controller.update(inputs)
  else controller = createController(inputs)
}

/** Reapplies the state when `devicePixelRatio` changes, so that the frames are rasterized at the new scale. */
function watchPixelRatio(): void {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', watchPixelRatio, { once: true })
  applyState()
}

petMoodClient.watch((next) => {
  mood = next
  applyState()
})
petClient.watch((next) => {
  state = next
  applyState()
})
voiceClient.watch((next) => {
  isSpeaking = Boolean(next.isSpeaking)
})
petMoodClient.on('reacted', (reaction) => controller?.playReaction(reaction))
petClient.on('activityRequested', (kind) => controller?.dispatch({ kind }))
petClient.on('moveRequested', (savedPosition) => controller?.moveTo(savedPosition))
reducedMotionQuery.addEventListener('change', applyState)
watchPixelRatio()

button.addEventListener('dragenter', () => controller?.playReaction('wave'))
button.addEventListener('drop', async (event) => {
  const dropData = readDropData(event)
  try {
    await (await import('./drop-handler.ts')).handlePetDrop(dropData)
  } catch (error) {
    controller?.playReaction('fail')
    void petClient.call('showError', { text: getErrorMessage(error) })
  }
})
