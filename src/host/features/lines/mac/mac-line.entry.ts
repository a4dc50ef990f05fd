import { MacLine } from '../../../../phone/mac/line.ts'
import type { PanelCalibration } from '../../../../phone/mac/panel.ts'
import { MacTools } from '../../../../phone/mac/tools.ts'
import { serveLine } from '../serve-line.ts'
import '../../../../common/schema-issues.ts'

serveLine((calibration: PanelCalibration) => new MacLine(new MacTools(process.env), calibration))
