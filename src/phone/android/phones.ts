import { UserError } from '../../common/errors.ts'
import { toSingleLine } from '../../common/single-line.ts'
import type { AndroidPhone } from '../../protocol/android-line.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import { type AdbServer, type AdbTransport, connectAdbServer } from './adb-server.ts'
import type { AndroidDevice } from './device.ts'
import { connectionMessages as messages } from './messages.ts'

/** Identifies the user's phone. With an empty `serial`, the only connected phone is used. */
export type PhoneSelector = Pick<AndroidSettings, 'serial' | 'name'>

export interface ConnectedPhone extends AndroidPhone {
  transport: AdbTransport
  /** Android's API level. */
  sdkLevel: number
  /** The number of usable SIMs, or undefined if the phone does not report it. */
  simCount: number | undefined
}

export interface PhoneListing {
  phones: ConnectedPhone[]
  /** The states of the transports that are not usable. */
  unusableStates: string[]
}

/** `properties` is the output of `getprop`. */
export function parsePhoneProperties(transport: AdbTransport, properties: string): ConnectedPhone {
  const values = new Map([...properties.matchAll(/^\[(.+?)]: \[(.*)]$/gm)].map(([, key, value]) => [key, value]))
  const simStates = values.get('gsm.sim.state')
  const manufacturer = (values.get('ro.product.manufacturer') ?? '').replace(/^./, (letter) => letter.toUpperCase())
  return {
    serial: values.get('ro.serialno') || transport.address,
    name: toSingleLine(`${manufacturer} ${values.get('ro.product.model') ?? transport.address}`, 60),
    isWireless: /:\d+$|\._adb/.test(transport.address),
    transport,
    sdkLevel: Number(values.get('ro.build.version.sdk')),
    simCount: simStates ? simStates.split(',').filter((state) => /^(?:LOADED|READY)$/.test(state)).length : undefined,
  }
}

/** Lists each phone once. For a phone that is connected both ways, the USB transport is used. */
export async function listPhones(server: AdbServer): Promise<PhoneListing> {
  const listing: PhoneListing = { phones: [], unusableStates: [] }
  const readPhone = async (transport: AdbTransport): Promise<ConnectedPhone | string> => {
    if (transport.state !== 'device') return transport.state
    await using device = await server.openDevice(transport)
    return parsePhoneProperties(transport, await device.readOutput(['getprop']))
  }
  const transports = await server.listTransports()
  for (const result of await Promise.all(transports.map((item) => readPhone(item).catch(() => 'offline')))) {
    if (typeof result === 'string') listing.unusableStates.push(result)
    else listing.phones.push(result)
  }
  listing.phones = listing.phones
    .toSorted((a, b) => Number(a.isWireless) - Number(b.isWireless))
    .filter((phone, index, phones) => phones.findIndex(({ serial }) => serial === phone.serial) === index)
  return listing
}

/** Returns the phone that `selector` identifies, or throws a UserError that names the cause. */
export function selectPhone({ phones, unusableStates }: PhoneListing, { serial, name }: PhoneSelector): ConnectedPhone {
  const [phone, otherPhone] = phones.filter((candidate) => !serial || candidate.serial === serial)
  if (phone && !otherPhone) return phone
  const names = phones.map((candidate) => candidate.name).join(', ')
  const describeConnectionError = (): string => {
    if (otherPhone) return messages.several({ names })
    if (unusableStates.includes('unauthorized')) return messages.unauthorized()
    if (unusableStates.includes('no permissions')) return messages.noUsbPermission()
    if (phones.length > 0) return messages.otherPhone({ name: name || serial, names })
    return unusableStates.length > 0 ? messages.offline() : messages.noPhone({ platform: process.platform })
  }
  throw new UserError(describeConnectionError(), 'android_not_connected')
}

export interface PhoneConnection extends AsyncDisposable {
  phone: ConnectedPhone
  device: AndroidDevice
}

/** Starts the adb server if necessary. Rejects with a UserError that names the cause. */
export async function connectPhone(environment: NodeJS.ProcessEnv, selector: PhoneSelector): Promise<PhoneConnection> {
  const server = await connectAdbServer(environment, true)
  const phone = selectPhone(await listPhones(server), selector)
  const device = await server.openDevice(phone.transport)
  return { phone, device, [Symbol.asyncDispose]: () => device[Symbol.asyncDispose]() }
}
