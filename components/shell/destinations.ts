import { House, KeyRound, Laptop, type LucideIcon, ScrollText, Settings, ShieldCheck } from 'lucide-react';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
}

/** Every role may open each of these, and sees the part that is theirs. */
export const DESTINATIONS: Destination[] = [
  { href: '/', label: 'Home', icon: House },
  { href: '/policy', label: 'Policy', icon: ShieldCheck },
  { href: '/audit', label: 'Audit', icon: ScrollText },
  { href: '/devices', label: 'Devices', icon: Laptop },
  { href: '/exceptions', label: 'Exceptions', icon: KeyRound },
  { href: '/settings', label: 'Settings', icon: Settings },
];
