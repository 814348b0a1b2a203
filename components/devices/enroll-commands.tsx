import type { ReactNode } from 'react';
import { enrollCommand, installCommand, loginCommand } from '@/components/home/install-commands';
import { CopyBlock } from '@/components/ui/code';

/** With a token the device enrols unattended. Without one its owner signs in through a browser. */
export function EnrollCommands({ url, token }: { url: string; token?: string }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      <CopyBlock text={installCommand(url)} label="Copy the install command" />
      <CopyBlock text={token ? enrollCommand(url, token) : loginCommand(url)} label="Copy the enrol command" />
    </div>
  );
}
