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
}
