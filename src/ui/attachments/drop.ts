import { combineDisposables } from '../../common/disposable.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import { attachFiles, getTransferFiles } from './service.ts'

type DragEventType = 'dragenter' | 'dragleave' | 'dragover' | 'drop'

/** Attaches files dropped on the window while `isEnabled` returns true. Reports to `onHoverChange` whether files are over it. */
export function acceptDrops(onHoverChange: (isHovering: boolean) => void, isEnabled: () => boolean): Disposable {
  // `dragenter` and `dragleave` fire for each nested element.
  let depth = 0
  const addFileDragListener = (type: DragEventType, handleEvent: (event: DragEvent) => void): Disposable =>
    addWindowListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files') || !isEnabled()) return
      event.preventDefault()
      handleEvent(event)
      onHoverChange(depth > 0)
    })
  return combineDisposables(
    addFileDragListener('dragenter', () => depth++),
    addFileDragListener('dragleave', () => {
      depth = Math.max(0, depth - 1)
    }),
    addFileDragListener(
      'dragover',
      ({ dataTransfer }) => dataTransfer && Object.assign(dataTransfer, { dropEffect: 'copy' }),
    ),
    addFileDragListener('drop', ({ dataTransfer }) => {
      depth = 0
      void toastOnError(attachFiles(getTransferFiles(dataTransfer)))
    }),
  )
}
