'use client';

import { type ReactNode, useState } from 'react';
import { Dialog, type DialogProps } from './dialog';
import { Form, type FormProps } from './form';

type FormDialogProps = DialogProps & Omit<FormProps, 'onCancel'>;

/** A form in a dialog that closes on success. With no fields it is a confirmation. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, trigger, shape, open, onOpenChange, onDone, ...form } = props;
  const [ownOpen, setOwnOpen] = useState(false);

  function setOpen(next: boolean): void {
    setOwnOpen(next);
    onOpenChange?.(next);
  }

  function finish(): void {
    setOpen(false);
    onDone?.();
  }

  return (
    <Dialog {...{ title, description, trigger, shape }} open={open ?? ownOpen} onOpenChange={setOpen}>
      <Form {...form} onDone={finish} onCancel={() => setOpen(false)} />
    </Dialog>
  );
}
