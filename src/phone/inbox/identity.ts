import { crc32 } from 'node:zlib'
import type { AdIdentity, OptOutTarget } from '../../protocol/phone.ts'

const INSIGNIFICANT_TEXT = /\[[^\]\s]{1,10}발신\]|[^\w가-힣[]+|\[/g

/** Returns a checksum of `normalizedText` that ignores the carrier's tag, white space, punctuation and emoji. */
export const computeFingerprint = (normalizedText: string): number =>
  crc32(normalizedText.replace(INSIGNIFICANT_TEXT, ''))

/** Whether `sender` is a phone number or an email address rather than a name. */
export const isPhoneNumberOrEmail = (sender: string): boolean => /^[\s+(]*\d[\d\s().-]*(?:\(\w+\))?$|@/.test(sender)

/**
 * Returns a canonical key for `sender`: ignores the prefixes +82 and 0, and the "(smsft)" suffix that Messages adds to
 * filtered senders.
 */
export function getSenderKey(sender: string): string {
  const address = sender.replace(/\((?:sms|filtered)\w*\)$/, '').trim()
  if (!/^[\d\s+().-]+$/.test(address)) return address.toLowerCase().replaceAll(' ', '')
  return address
    .replace(/\D/g, '')
    .replace(/^82(?=\d{8})/, '')
    .replace(/^0/, '')
}

/** Returns a key that is equal for targets covered by the same call, regardless of sender. */
export function getCallKey({ number, code }: Pick<OptOutTarget, 'number' | 'code'>): string {
  return `${number}/${code ?? ''}`
}

/** Identifies the origin of an ad: its sender, or its text if `sender` is empty. */
export function getOriginKey({ sender, fingerprints }: Pick<AdIdentity, 'sender' | 'fingerprints'>): string {
  return sender ? getSenderKey(sender) : `#${fingerprints[0]}`
}

/** Unrelated advertisers share numbers, so an opt-out is identified by `number`, `code` and origin together. */
export function getTargetKey(target: Pick<OptOutTarget, 'number' | 'code' | 'sender' | 'fingerprints'>): string {
  return `${getCallKey(target)}/${getOriginKey(target)}`
}

function listIdentityKeys({ sender, advertiser, fingerprints }: AdIdentity): (string | number)[] {
  return [...[sender, advertiser].filter(Boolean).map(getSenderKey), ...fingerprints]
}

/**
 * Finds ads of the same advertiser. Two addresses match only if they are equal. An ad without an address, such as a
 * pasted one, matches by name or by fingerprint.
 */
export class AdvertiserIndex<Ad extends AdIdentity> {
  readonly #addressed = new Map<string | number, Ad[]>()
  readonly #unaddressed = new Map<string | number, Ad[]>()

  constructor(ads: Ad[] = []) {
    for (const ad of ads) this.add(ad)
  }

  add(ad: Ad): void {
    const entries = isPhoneNumberOrEmail(ad.sender) ? this.#addressed : this.#unaddressed
    for (const key of listIdentityKeys(ad)) entries.getOrInsert(key, []).push(ad)
  }

  /** Returns the matching ads, those with an address first, in the order in which they were added. */
  find(ad: AdIdentity): Ad[] {
    const hasAddress = isPhoneNumberOrEmail(ad.sender)
    const keys = hasAddress && this.#unaddressed.size === 0 ? [] : listIdentityKeys(ad)
    return [
      ...new Set([
        ...(hasAddress ? [getSenderKey(ad.sender)] : keys).flatMap((key) => this.#addressed.get(key) ?? []),
        ...keys.flatMap((key) => this.#unaddressed.get(key) ?? []),
      ]),
    ]
  }
}
