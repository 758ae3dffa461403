//! The calls that a recording can hold.

macro_rules! calls {
    ($($number:literal $name:ident)*) => {
        /// Each is written as its number, which stands for good, and then its arguments.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Call {
            $($name = $number,)*
        }

        impl Call {
            pub fn numbered(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

/// Reads a call's arguments and makes it. Gives whether it was taken.
macro_rules! obey {
    ($from:ident, $target:ident.$method:ident($($argument:expr),*) with $names:pat) => {{
        let $names = $from.get()?;
        $target.$method($($argument),*).is_ok()
    }};
    ($from:ident, $target:ident.$method:ident($($name:ident),*)) => {
        obey!($from, $target.$method($($name),*) with ($($name),*))
    };
}

pub(crate) use obey;

calls! {
    1 Begin
    2 End
    3 Digest
    4 Step
    5 Restore
    6 SetGravity

    10 AddBody
    11 RemoveBody
    12 SetMotion
    13 SetPose
    14 SetTarget
    15 SetFilter
    16 AddCollider
    17 RemoveCollider
    18 SetKind
    19 SetMass
    20 SetMaterial
    21 SetDamping
    22 SetGravityScale
    23 SetBuoyancy
    24 SetUserData
    25 ApplyImpulse
    26 ApplyAngularImpulse
    27 ApplyForce
    28 ApplyTorque

    40 AddJoint
    41 RemoveJoint
    42 SetFreedom
    43 SetJointUserData

    50 AddPiece
    51 RemovePiece
    52 PlacePiece
    53 SetPieceUserData

    60 Tick
    61 RestoreServer
    62 SetSeparation
    63 SetActorUserData

    70 AddPlayer
    71 RemovePlayer
    72 SetCommand
    73 SetPlayerSettings
    74 TeleportPlayer
    75 LaunchPlayer
    76 ApplyPlayerImpulse
    77 Hold
    78 Release
    79 Throw
    80 SetDead
    81 PutPlayer

    90 AddMover
    91 RemoveMover
    92 Attach
    93 Detach
    94 Eject
    95 Steer
    96 SetMoverVelocity
    97 PutMover
}
